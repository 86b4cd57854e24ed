"""Whether this is a good moment to compact."""
