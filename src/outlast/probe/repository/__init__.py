"""Probing a real repository through a harmless copy of its instructions."""
