"""Expert iteration for self-play, whole in one file, on Potion Zoo's public batch API and search.

python training/expert_iteration.py --game poison --minutes 2 --out runs/expert
potions eval poison runs/expert/bot.py
python training/expert_iteration.py --game parks --mode coop --cards hard --teacher champion

The expert is `search_batch` with the network as it stands. The network learns the expert's policy
and values, which makes the next search better. Nothing imports this file, so change it freely.
"""

import shutil
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from potion_agents import evaluate, load_agent, search_batch
from potion_envs import parks_v0, poison_v0
from potion_training.console import friendly
from potion_training.flags import option, with_flags

GAMES = {"poison": (poison_v0, "margin"), "parks": (parks_v0, "score")}
MODEL = "model.safetensors"
ILLEGAL_LOGIT = -1e9
VALUE_UNIT = 5.0  # points in one unit of the critic's output, which keeps that near 1


@dataclass(frozen=True)
class Args:
    """Expert iteration"""

    game: str = option("poison or parks.", "poison")
    players: int = option("Seats at the table.", 4)
    seed: int = option("Seed of the deals, weights and search.", 0)
    minutes: float = option("Train for this much CPU time.", 2.0)
    steps: int | None = option("Search this many decisions instead, which repeats exactly.")
    mode: str | None = option("Parks: the mode, such as coop.")
    cards: str | None = option("Parks: the card set, such as hard.")
    teacher: str | None = option("A trained agent that searches and plays for the first half.")
    num_envs: int = option("Games searched at once.", 128)
    budget: int = option("Sampled games in a search.", 1)
    unsearched: int = option("Moves by the network alone between searches, for variety.", 6)
    window: int = option("The latest searches of all games that are learnt from.", 64)
    minibatch: int = option("Samples in a gradient step.", 128)
    updates: int = option("Gradient steps after each search.", 4)
    learning_rate: float = option("Adam's rate at the start. It falls to 0.", 2e-3)
    width: int = option("Units in each hidden layer.", 128)
    eval_games: int = option("Games at the end, against greedy or as a team.", 2000)
    out: Path | None = option("Save the model in this new folder. The arena plays its bot.py.")

    @property
    def options(self) -> dict[str, Any]:
        chosen = {"players": self.players, "mode": self.mode, "cards": self.cards}
        return {name: value for name, value in chosen.items() if value is not None}


class Agent(nn.Module):
    """One network plays every seat. The search needs both heads, so they share a trunk."""

    def __init__(self, inputs: int, moves: int, width: int) -> None:
        super().__init__()
        self.register_buffer("sizes", torch.tensor([inputs, moves, width]))
        self.trunk = nn.Sequential(
            nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.actor, self.critic = nn.Linear(width, moves), nn.Linear(width, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        features = self.trunk(observations)
        logits = self.actor(features).masked_fill(masks == 0, ILLEGAL_LOGIT)
        return logits, self.critic(features)[:, 0] * VALUE_UNIT

    @torch.no_grad()
    def assess(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Logits, and values in points: the network as `search_batch` takes it."""
        logits, values = self(torch.from_numpy(observations), torch.from_numpy(masks))
        return logits.numpy(), values.numpy()

    def act(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The likeliest legal moves, without search. The arena takes the agent as it is."""
        return self.assess(observations, masks)[0].argmax(axis=1)


def collect(agent: Agent, teacher: Any, batch: Any, args: Args) -> dict[str, Tensor]:
    """The expert's targets for one decision in each game, which then moves on."""
    observations, masks, _ = batch.observe()
    found = search_batch(batch, teacher or agent.assess, args.budget, args.seed)
    step = batch.step(found.actions)  # a finished game restarts
    for _ in range(args.unsearched):
        moves = teacher.act(batch) if teacher else agent.act(step.observation, step.action_mask)
        step = batch.step(moves)
    return {
        "observations": torch.from_numpy(observations),
        "masks": torch.from_numpy(masks),
        "policy": torch.from_numpy(found.policy).float(),
        "values": torch.from_numpy(found.values).float(),
    }


def update(agent: Agent, optimizer: Any, window: deque[dict[str, Tensor]], args: Args) -> None:
    samples = {name: torch.cat([each[name] for each in window]) for name in window[0]}
    for rows in torch.randint(len(samples["values"]), (args.updates, args.minibatch)):
        part = {name: tensor.index_select(0, rows) for name, tensor in samples.items()}
        logits, values = agent(part["observations"], part["masks"])
        policy_loss = nn.functional.cross_entropy(logits, part["policy"])
        value_loss = ((values - part["values"]) / VALUE_UNIT).square().mean()

        optimizer.zero_grad()
        (policy_loss + value_loss).backward()
        optimizer.step()


class Saved(Agent):
    """The agent in a folder from `--out`. By default it is the folder that this file is in."""

    def __init__(self, folder: Path | str = Path(__file__).parent) -> None:
        weights = load_file(Path(folder, MODEL))
        super().__init__(*weights["sizes"].tolist())
        self.load_state_dict(weights)


choose = Saved  # the name that the arena looks for in a file


def train(args: Args) -> Agent:
    if args.game not in GAMES:
        raise ValueError(f"the game must be {' or '.join(GAMES)}, not {args.game!r}")
    torch.manual_seed(args.seed)
    torch.set_num_threads(1)
    module, reward = GAMES[args.game]
    batch = module.batch(args.num_envs, args.seed, reward=reward, **args.options)
    batch.reset()
    teacher = args.teacher and load_agent(args.teacher, args.game)
    agent = Agent(batch.layout.size, len(batch.moves), args.width)
    optimizer = torch.optim.Adam(agent.parameters(), args.learning_rate, fused=True)
    window: deque[dict[str, Tensor]] = deque(maxlen=max(1, args.window))
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        if any(args.out.iterdir()):
            raise ValueError(f"{args.out} is in use: choose a new or empty folder")
    started, decisions, progress = time.process_time(), 0, 0.0
    while progress < 1:
        optimizer.param_groups[0]["lr"] = args.learning_rate * (1 - progress)
        window.append(collect(agent, teacher if progress < 0.5 else None, batch, args))
        update(agent, optimizer, window, args)
        decisions += args.num_envs
        minutes, before = (time.process_time() - started) / 60, progress
        progress = decisions / args.steps if args.steps else minutes / args.minutes
        if int(10 * progress) > int(10 * before):
            print(f"{min(progress, 1):4.0%}  {decisions:,} decisions searched", flush=True)
    if args.out:
        save_file(agent.state_dict(), args.out / MODEL)
        shutil.copyfile(__file__, args.out / "bot.py")  # so that it plays after this file changes
    return agent


@with_flags
def main(args: Args) -> None:
    """Train one network for every seat, and measure it without search, on other deals."""
    with friendly():
        agent, seed, is_team = train(args), args.seed + 1, args.mode == "coop"
        others = agent if is_team else "greedy"
        result = evaluate(
            agent, args.game, others, games=args.eval_games, seed=seed, **args.options
        )
        (low, high), how = result.win_rate_ci, "as a team" if is_team else "against greedy"
        print(f"Wins {how}: {result.win_rate:.1%} [{low:.1%}, {high:.1%}]")


if __name__ == "__main__":
    typer.run(main)
