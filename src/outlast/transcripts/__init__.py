"""Finds the sessions of each harness and reads them as one stream of events."""
