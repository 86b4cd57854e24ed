"""Every released catalogue, kept here as `VERSION.json.gz` so that a lock from any release still finds its records."""
