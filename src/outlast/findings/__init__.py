"""What is wrong with a repository's instructions, for `predict` and `check` alike."""
