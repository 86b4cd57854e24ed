"""Repairs for findings, each proved by a new prediction before it is offered."""
