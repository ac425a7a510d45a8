"""ONETA, with its topic spaces and solvers."""
