"""Basic jobs that every package shares. Hooks import these, so they load nothing heavy."""
