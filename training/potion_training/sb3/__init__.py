"""The stable-baselines3 adapters: a VecEnv on a batch, and a buffer for self-play."""
