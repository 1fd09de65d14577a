"""SQLAlchemy models of the tables, a module for each subject. Views and triggers live in the migrations."""
