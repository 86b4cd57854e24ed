"""Pages from which another session can carry on."""
