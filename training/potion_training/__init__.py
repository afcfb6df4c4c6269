"""PPO for the games of Potion Zoo. It needs the `train` extra."""

from typing import TYPE_CHECKING, Any

from potion_envs.util.extras import require
from potion_envs.util.lazy import lazy_names
from potion_training.old_pickles import keep_old_modules

if TYPE_CHECKING:
    from potion_training.comparison import compare
    from potion_training.ppo.league import Transition
    from potion_training.ppo.loss import Minibatch, ppo_loss
    from potion_training.run.launch import resume, train
    from potion_training.sb3.buffer import PerSeatBuffer
    from potion_training.sb3.vec_env import PotionVecEnv

__all__ = [
    "Minibatch",
    "PerSeatBuffer",
    "PotionVecEnv",
    "Transition",
    "compare",
    "ppo_loss",
    "resume",
    "train",
]
_find = lazy_names(
    __name__,
    {
        "Minibatch": "potion_training.ppo.loss",
        "PerSeatBuffer": "potion_training.sb3.buffer",
        "PotionVecEnv": "potion_training.sb3.vec_env",
        "Transition": "potion_training.ppo.league",
        "compare": "potion_training.comparison",
        "ppo_loss": "potion_training.ppo.loss",
        "resume": "potion_training.run.launch",
        "train": "potion_training.run.launch",
    },
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        require("train", "torch", "sb3_contrib", "matplotlib", "psutil")
    return _find(name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]


keep_old_modules()
