"""Carrying work across a compaction or to another session: state file, handover, what to restore."""
