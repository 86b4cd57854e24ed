"""From a project on disk to a snapshot, and the dialects that its files are written in."""
