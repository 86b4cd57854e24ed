"""The kinds of file that a hook is installed in."""
