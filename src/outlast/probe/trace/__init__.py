"""Where a harness looks for files, and which of those places no record explains."""
