"""The report of `audit-compact`."""
