"""The reports of the `catalogue` commands."""
