"""Which text of those files is sent, and by which route."""
