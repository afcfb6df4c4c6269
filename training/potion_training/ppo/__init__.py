"""PPO itself: the games, the rollout, the loss and the update, on one worker or many."""
