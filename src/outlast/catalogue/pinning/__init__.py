"""A project's choice of catalogue and harness releases: the lock, vendoring and comparing."""
