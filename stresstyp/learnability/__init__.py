"""Why a system is easy or hard to learn: credit, triggers, traps, diagnosis and statistics."""
