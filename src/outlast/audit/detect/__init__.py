"""Finds the rules, decisions, tasks and exact values in a conversation."""
