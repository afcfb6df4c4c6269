"""Train a Parks & Potions agent with PPO. Copy this file and change it; flags override it.

python training/train_parks.py --mode solo --challenge mad-scientist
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

# The game.
# Without a mode it is the base game for three, or solo for one player or a challenge.
GAME = {"mode": None, "players": None, "cards": "standard", "challenge": None}


# The network: "deep-sets" is ours. Put `Net` in its place to train the one below.
class Net(nn.Module):
    def __init__(self, layout: Any, moves: Sequence[str]) -> None:
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(layout.size, 256), nn.LayerNorm(256), nn.ReLU())
        self.policy, self.value = nn.Linear(256, len(moves)), nn.Linear(256, 1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(observations)  # `layout.unpack(observations)` gives them by field
        return self.policy(hidden), self.value(hidden)[:, 0]


NETWORK = {"network": "deep-sets", "width": None, "item_width": None}

# The reward: a seat's points, as `shaping` passes them on. Co-op and challenges add their own.
REWARD = {"reward": "score"}


def shaping(step: Transition) -> np.ndarray:
    """Each seat's reward in each game. Try adding `5 * step.wins`."""
    return step.rewards


def loss(batch: Minibatch) -> Tensor:
    """Add a term here, or copy `ppo_loss` and change it."""
    return ppo_loss(batch)


# The hyper-parameters. None takes the default, which depends on the mode, the network and any
# teacher. `--help` shows those, and lists the other settings.
PPO = {
    "minutes": 5,
    "batch_games": None,
    "rollout": None,
    "minibatch": None,
    "epochs": 1,
    "learning_rate": None,
    "entropy": None,
    "log_barrier": None,
    "gae_lambda": None,
    "clip_range": 0.2,
}

# The evaluation: against the judge as it trains, and then against one agent or, for None, each
# scripted baseline and opponent. Without a `judge` it is the agent of --against, or else greedy.
JUDGE = {"judge": None, "evaluations": 12, "eval_games": 400}
FINAL_OPPONENT, FINAL_GAMES = None, 1000


@with_flags
def main(options: GameFlags, folder: FolderFlags, settings: Settings) -> None:
    """Train a Parks & Potions agent: by default for five minutes, in the base game for three."""
    own = {**GAME, **NETWORK, **REWARD, **PPO, **JUDGE}
    with friendly(), compile_notice():
        run = train_from_flags(
            "parks", options, folder, settings, shaping=shaping, loss=loss, **own
        )
        print_results(run, FINAL_OPPONENT, FINAL_GAMES, settings.against)


if __name__ == "__main__":
    typer.run(main)
