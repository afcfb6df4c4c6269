"""A game as plain data, and a game from such data or from a chosen set-up."""
