"""Copies of skills and memory files, saved before a compaction and compared after it."""
