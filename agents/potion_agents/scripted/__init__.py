"""The baselines' and search's shared code. Each game's own is in its folder."""

from potion_envs.util.lazy import lazy_names

# Where the first release's pickles look for it.
__getattr__ = lazy_names(__name__, {"Scripted": f"{__name__}.baselines"})
