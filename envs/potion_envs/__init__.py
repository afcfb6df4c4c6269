"""The games of Potion Zoo. Importing this registers them with `pettingzoo.make`."""

from potion_envs import poison_v0

__all__ = ["poison_v0"]
