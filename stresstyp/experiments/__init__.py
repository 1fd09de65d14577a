"""A learner's settings and input, the tasks that it is set, and the protocol that tests it."""
