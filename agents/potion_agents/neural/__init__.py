"""Trained networks: their files, and the agents that play by them."""
