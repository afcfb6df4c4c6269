"""What SB3's files from releases 0.1 and 0.2 look for here."""

from typing import Self

from potion_training.sb3.vec_env import _Rewards as _Rewards  # a saved VecNormalize holds some


class PotionVecEnv:
    def __new__(cls) -> Self:
        # SB3 skips what raises this, so the old games and their agents are never unpickled.
        raise RuntimeError("the games that were saved with the model are left out; it needs none")
