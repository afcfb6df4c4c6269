"""How each game is trained."""
