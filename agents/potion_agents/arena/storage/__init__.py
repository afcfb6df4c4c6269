"""A tournament's files, written and read."""
