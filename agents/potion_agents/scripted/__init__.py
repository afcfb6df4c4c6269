"""The agents that run a game's compiled strategies: the baselines and `search`."""
