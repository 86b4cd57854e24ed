"""Decides whether a later text still holds an item."""
