"""PPO for the games of Potion Zoo. It needs the `train` extra."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from potion_training.buffer import PerSeatBuffer
    from potion_training.training import resume, train
    from potion_training.vec_env import PotionVecEnv

__all__ = ["PerSeatBuffer", "PotionVecEnv", "resume", "train"]

_HOMES = {
    "PerSeatBuffer": "buffer",
    "PotionVecEnv": "vec_env",
    "resume": "training",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """Import torch only when it is wanted, so that the command starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from potion_envs.util.extras import require

    require("train", "torch", "sb3_contrib", "matplotlib")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
