"""Deep Monte-Carlo for self-play, whole in one file, on Potion Zoo's public batch API.

python training/dmc.py --game poison --minutes 2 --out runs/dmc
potions eval poison runs/dmc/bot.py
python training/dmc.py --game parks --players 1

This is DouZero's method: play whole games by the best Q-value, with a little exploration, and fit
each move's Q-value to the return that followed it. There is no policy network and no
bootstrapping. Nothing imports this file, so change it freely.
"""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from potion_agents import evaluate
from potion_envs import parks_v0, poison_v0
from potion_training.console import friendly
from potion_training.flags import option, with_flags

GAMES = {"poison": (poison_v0, "margin"), "parks": (parks_v0, "score")}
MODEL = "model.safetensors"


@dataclass(frozen=True)
class Args:
    """Deep Monte-Carlo"""

    game: str = option("poison or parks.", "poison")
    players: int = option("Seats at the table.", 4)
    seed: int = option("Seed of the deals, weights and exploration.", 0)
    minutes: float = option("Train for this much CPU time.", 2.0)
    steps: int | None = option("Train for this many decisions instead, which repeats exactly.")
    num_envs: int = option("Whole games played between updates.", 64)
    minibatch: int = option("Samples in a gradient step.", 256)
    epochs: int = option("Passes over those games.", 1)
    learning_rate: float = option("Adam's rate at the start. It falls to 0.", 1e-3)
    gamma: float = option("The discount for each of a seat's decisions.", 0.9)
    epsilon: float = option("The share of moves that are random.", 0.05)
    max_grad_norm: float = option("Gradients are clipped to this norm.", 10.0)
    reward_scale: float = option("Keeps returns near 1.", 0.2)
    width: int = option("Units in each hidden layer.", 128)
    eval_games: int = option("Games against greedy at the end.", 2000)
    out: Path | None = option("Save the model in this new folder. The arena plays its bot.py.")


class Agent(nn.Module):
    """One network plays every seat. Our moves are a short list, so each has its own output."""

    def __init__(self, inputs: int, moves: int, width: int) -> None:
        super().__init__()
        self.register_buffer("sizes", torch.tensor([inputs, moves, width]))
        self.trunk = nn.Sequential(
            nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.value, self.advantages = nn.Linear(width, 1), nn.Linear(width, moves)

    def forward(self, observations: Tensor, masks: Tensor) -> Tensor:
        """Q-values, in duelling form: what all of a position's moves share is learnt only once."""
        features = self.trunk(observations)
        advantages = self.advantages(features)
        usual = (advantages * masks).sum(dim=1, keepdim=True) / masks.sum(dim=1, keepdim=True)
        return (self.value(features) + advantages - usual).masked_fill(masks == 0, -torch.inf)

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The best legal moves. With this method, the arena takes the agent as it is."""
        return self(torch.from_numpy(observations), torch.from_numpy(masks)).argmax(dim=1).numpy()


def returns_by_seat(history: list[dict[str, np.ndarray]], gamma: float) -> list[np.ndarray]:
    """What each step's movers received from then to the game's end, on others' turns too."""
    to_come, returns = np.zeros_like(history[0]["rewards"]), []  # for each seat of each game
    for step in reversed(history):
        movers = step["games"], step["seats"]
        to_come += step["rewards"]
        returns.append(to_come[movers])
        to_come[movers] *= gamma
    return returns[::-1]


def collect(
    agent: Agent, batch: Any, step: Any, rng: np.random.Generator, args: Args
) -> tuple[dict[str, Tensor], Any]:
    """A whole game from each place in the batch, a row a decision, and the step to go on from."""
    history, running = [], np.ones(batch.size, bool)
    while running.any():
        games = np.flatnonzero(running)
        observations, masks = step.observation[games], step.action_mask[games]
        actions, explores = batch.random_actions(), rng.random(len(games)) < args.epsilon
        actions[games] = np.where(explores, actions[games], agent.act(observations, masks))
        seats, step = step.seat[games], batch.step(actions, running)
        running &= ~step.done  # its next game is dealt, and waits for the next rollout
        history.append(
            {
                "observations": observations,
                "masks": masks,
                "actions": actions[games, None],
                "games": games,
                "seats": seats,
                "rewards": step.reward * args.reward_scale,  # for every seat of every game
            }
        )
    parts = {
        name: [each[name] for each in history] for name in ("observations", "masks", "actions")
    }
    parts["returns"] = returns_by_seat(history, args.gamma)
    return {name: torch.from_numpy(np.concatenate(each)) for name, each in parts.items()}, step


def update(agent: Agent, optimizer: Any, rollout: dict[str, Tensor], args: Args) -> None:
    samples = len(rollout["actions"])
    for _ in range(args.epochs):
        for rows in torch.randperm(samples).tensor_split(max(1, samples // max(1, args.minibatch))):
            part = {name: tensor.index_select(0, rows) for name, tensor in rollout.items()}
            q_values = agent(part["observations"], part["masks"]).gather(1, part["actions"])[:, 0]
            loss = (q_values - part["returns"]).square().mean()

            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), args.max_grad_norm)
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
    batch = module.batch(args.num_envs, args.seed, players=args.players, reward=reward)
    agent = Agent(batch.layout.size, len(batch.moves), args.width)
    optimizer = torch.optim.Adam(agent.parameters(), args.learning_rate, fused=True)
    step, rng = batch.reset(), np.random.default_rng(args.seed)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        if any(args.out.iterdir()):
            raise ValueError(f"{args.out} is in use: choose a new or empty folder")
    started, decisions, progress = time.process_time(), 0, 0.0
    while progress < 1:
        optimizer.param_groups[0]["lr"] = args.learning_rate * (1 - progress)
        rollout, step = collect(agent, batch, step, rng, args)
        update(agent, optimizer, rollout, args)
        decisions += len(rollout["actions"])
        minutes, before = (time.process_time() - started) / 60, progress
        progress = decisions / args.steps if args.steps else minutes / args.minutes
        if int(10 * progress) > int(10 * before):
            print(f"{min(progress, 1):4.0%}  {decisions:,} decisions", flush=True)
    if args.out:
        save_file(agent.state_dict(), args.out / MODEL)
        shutil.copyfile(__file__, args.out / "bot.py")  # so that it plays after this file changes
    return agent


@with_flags
def main(args: Args) -> None:
    """Train one network for every seat, and measure it against greedy, on other deals."""
    with friendly():
        agent, seed = train(args), args.seed + 1
        result = evaluate(agent, args.game, games=args.eval_games, seed=seed, players=args.players)
        low, high = result.win_rate_ci
        print(f"Wins against greedy: {result.win_rate:.1%} [{low:.1%}, {high:.1%}]")


if __name__ == "__main__":
    typer.run(main)
