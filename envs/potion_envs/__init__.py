"""The games of Potion Zoo. Importing this registers them with `pettingzoo.make`."""

from potion_envs import parks_v0, poison_v0

__all__ = ["parks_v0", "poison_v0"]
