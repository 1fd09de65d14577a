"""The parts of questions that are particular to theories of constraints."""
