"""Checks, files and imports: plumbing that knows no game."""
