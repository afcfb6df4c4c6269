"""Poison. `help(poison_v0.env)` shows its options, spaces and rewards."""

from potion_envs.factories import factories

__all__ = ["batch", "batch_from_view", "env", "from_view", "parallel_env"]

env, parallel_env, batch, from_view, batch_from_view = factories("potions/poison-v0", __name__)
