"""Prose as sentences, words and cues, by the tables in languages/."""
