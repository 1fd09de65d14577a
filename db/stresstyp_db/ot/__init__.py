"""The `ot` commands, which rank and weight constraints on users' own tableaux."""
