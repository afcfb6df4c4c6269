"""Studies of a game or an agent, which build on the arena and the agents."""
