"""Agents measured against each other: who sits where, the games, and the statistics."""
