"""Answers as text, files and figures."""
