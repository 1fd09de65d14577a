"""Theories of stress."""
