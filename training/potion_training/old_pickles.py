"""What only earlier releases' SB3 zips need. They hold a pickled env, and the buffer's class."""

import sys
from types import ModuleType

from potion_envs.util.lazy import export_lazily


def keep_old_names(old: str, new: str, *names: str) -> None:
    sys.modules[old] = ModuleType(old)
    export_lazily(old, dict.fromkeys(names, new))


def keep_old_modules() -> None:
    keep_old_names("potion_training.buffer", "potion_training.sb3.buffer", "PerSeatBuffer")
    in_vec_env = "PotionVecEnv", "SeatStep", "_Rewards"
    keep_old_names("potion_training.vec_env", "potion_training.sb3.vec_env", *in_vec_env)


class OldVecEnv:
    _has_begun = True
