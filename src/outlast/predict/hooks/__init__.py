"""Hooks: which are defined, whether each runs, and whether what it prints reaches the model."""
