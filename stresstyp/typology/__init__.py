"""The systems that a theory generates, their descriptions, and their fit to a word list."""
