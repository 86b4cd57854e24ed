"""Which files a harness finds, and why it passes over the others."""
