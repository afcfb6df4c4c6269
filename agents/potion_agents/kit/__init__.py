"""What a game's own strategies are built from. `potion_agents.catalogue` lists them."""
