"""The learners: a module for each algorithm, and the `registry` that declares them."""
