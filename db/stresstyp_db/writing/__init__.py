"""The commands that change the database or export it: building, running learners, importing sources, merging."""
