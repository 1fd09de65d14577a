"""All that changes the database or exports it: building, running learners, importing sources."""
