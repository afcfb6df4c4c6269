"""PPO for the games of Potion Zoo. It needs the `train` extra."""

from typing import TYPE_CHECKING

from potion_envs.util.extras import require
from potion_envs.util.lazy import export_lazily

if TYPE_CHECKING:
    from potion_training.comparison import compare as compare
    from potion_training.ppo.league import Transition as Transition
    from potion_training.ppo.loss import Minibatch as Minibatch
    from potion_training.ppo.loss import ppo_loss as ppo_loss
    from potion_training.run.launch import resume as resume
    from potion_training.run.launch import train as train
    from potion_training.sb3.buffer import PerSeatBuffer as PerSeatBuffer
    from potion_training.sb3.vec_env import PotionVecEnv as PotionVecEnv

__all__ = export_lazily(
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
    check=lambda: require("train", "torch", "sb3_contrib", "matplotlib", "psutil"),
)
