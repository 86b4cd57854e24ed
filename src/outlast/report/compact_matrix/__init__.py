"""The report of `compact-matrix`."""
