"""Figures, drawn once for files, notebooks and the web."""
