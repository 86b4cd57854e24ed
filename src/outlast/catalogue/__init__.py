"""Harness behaviour as data: the record model, loading, eras, cases, lint and the lock."""
