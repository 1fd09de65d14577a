"""Fills the tables of a theory and of its sources, in a new database or in one that is being upgraded."""
