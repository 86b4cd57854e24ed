"""The text that goes back into a session after a compaction."""
