"""The report of `check`."""
