"""Train a Poison agent with PPO. Copy this file and change it; flags override it.

python training/train_poison.py --players 5 --edition classic --minutes 10
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import typer
from torch import Tensor, nn

from potion_training import Minibatch, Transition, ppo_loss
from potion_training.command import FolderFlags, print_results, train_from_flags
from potion_training.console import compile_notice, friendly
from potion_training.flags import GameFlags, with_flags
from potion_training.settings import Settings

# The game. Without `players` it is for four.
GAME = {"players": None, "edition": "zaubertraenke"}


# The network: "deep-sets" is ours. Put `Net` in its place to train the one below.
class Net(nn.Module):
    def __init__(self, layout: Any, moves: Sequence[str]) -> None:
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(layout.size, 256), nn.LayerNorm(256), nn.ReLU())
        self.policy, self.value = nn.Linear(256, len(moves)), nn.Linear(256, 1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(observations)  # `layout.unpack(observations)` gives them by field
        return self.policy(hidden), self.value(hidden)[:, 0]


NETWORK = {"network": "deep-sets", "width": 96, "item_width": 64}

# The reward: a seat's points less the others' mean, as `shaping` passes it on.
REWARD = {"reward": "margin"}


def shaping(step: Transition) -> np.ndarray:
    """Each seat's reward in each game. Try adding `5 * step.wins`."""
    return step.rewards


def loss(batch: Minibatch) -> Tensor:
    """Add a term here, or copy `ppo_loss` and change it."""
    return ppo_loss(batch)


# The hyper-parameters. `--help` lists the rest.
PPO = {
    "minutes": 2,
    "batch_games": 1024,
    "rollout": 32,
    "minibatch": 2048,
    "epochs": 1,
    "optimiser": "soap",
    "learning_rate": 1e-2,
    "entropy": 0.05,
    "gae_lambda": 0.35,
    "clip_range": 0.2,
}

# The evaluation: against the judge as it trains, and then against one agent or, for None, each
# scripted baseline and opponent. Without a `judge` it is the agent of --against, or else
# champion-v1, or under house rules heuristic.
JUDGE = {"judge": None, "evaluations": 6, "eval_games": 600}
FINAL_OPPONENT, FINAL_GAMES = None, 1000


@with_flags
def main(options: GameFlags, folder: FolderFlags, settings: Settings) -> None:
    """Train a Poison agent: by default for two minutes, by self-play, with four players."""
    own = {**GAME, **NETWORK, **REWARD, **PPO, **JUDGE}
    with friendly(), compile_notice():
        run = train_from_flags(
            "poison", options, folder, settings, shaping=shaping, loss=loss, **own
        )
        print_results(run, FINAL_OPPONENT, FINAL_GAMES, settings.against)


if __name__ == "__main__":
    typer.run(main)
