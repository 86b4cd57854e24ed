"""The report of `predict`."""
