"""Runs a harness with no network, an empty environment and a scratch home."""
