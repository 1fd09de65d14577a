"""The theory that a database holds, made again from its tables."""
