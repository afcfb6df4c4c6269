"""Users' own agents: their code, and their SB3 models."""
