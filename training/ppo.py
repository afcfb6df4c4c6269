"""Masked PPO for self-play, whole in one file, on Potion Zoo's public batch API.

python training/ppo.py --game poison --minutes 2 --out runs/ppo
potions eval poison runs/ppo/bot.py
python training/ppo.py --game parks --central-critic

It differs from single-agent PPO in one place: `advantages_by_seat`. Nothing imports this file, so
change it freely. `potions train` is the trainer with checkpoints, leagues and workers.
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
ILLEGAL_LOGIT = -1e9


@dataclass(frozen=True)
class Args:
    """PPO"""

    game: str = option("poison or parks.", "poison")
    players: int = option("Seats at the table.", 4)
    seed: int = option("Seed of the deals, weights and sampling.", 0)
    minutes: float = option("Train for this much CPU time.", 2.0)
    steps: int | None = option("Train for this many decisions instead, which repeats exactly.")
    central_critic: bool = option("Let the critic see what every seat sees.", False)
    num_envs: int = option("Games played at once.", 256)
    num_steps: int = option("Decisions from each game between updates.", 64)
    minibatch: int = option("Samples in a gradient step.", 1024)
    epochs: int = option("Passes over each rollout.", 1)
    learning_rate: float = option("Adam's rate at the start. It falls to 0.", 2e-3)
    gamma: float = option("The discount for each of a seat's decisions.", 1.0)
    gae_lambda: float = option("GAE's lambda.", 0.5)
    clip_coef: float = option("PPO's clip range.", 0.2)
    ent_coef: float = option("The entropy bonus's weight.", 0.02)
    vf_coef: float = option("The value loss's weight.", 0.5)
    max_grad_norm: float = option("Gradients are clipped to this norm.", 0.5)
    reward_scale: float = option("Keeps returns near 1.", 0.2)
    width: int = option("Units in each hidden layer.", 128)
    eval_games: int = option("Games against greedy at the end.", 2000)
    out: Path | None = option("Save the model in this new folder. The arena plays its bot.py.")


def mlp(inputs: int, width: int, outputs: int, output_gain: float) -> nn.Module:
    layers = [nn.Linear(inputs, width), nn.Linear(width, width), nn.Linear(width, outputs)]
    for layer, gain in zip(layers, (2**0.5, 2**0.5, output_gain), strict=True):
        nn.init.orthogonal_(layer.weight, gain)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])


class Agent(nn.Module):
    """One network plays every seat. Only the actor plays, so the critic may know secrets."""

    def __init__(self, inputs: int, critic_inputs: int, moves: int, width: int) -> None:
        super().__init__()
        self.register_buffer("sizes", torch.tensor([inputs, critic_inputs, moves, width]))
        self.actor = mlp(inputs, width, moves, 0.01)
        self.critic = mlp(critic_inputs, width, 1, 1.0)

    def log_probs(self, observations: Tensor, masks: Tensor) -> Tensor:
        return self.actor(observations).masked_fill(masks == 0, ILLEGAL_LOGIT).log_softmax(dim=1)

    def value(self, critic_inputs: Tensor) -> Tensor:
        return self.critic(critic_inputs)[:, 0]

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The likeliest legal moves. With this method, the arena takes the agent as it is."""
        return self.log_probs(torch.tensor(observations), torch.tensor(masks)).argmax(1).numpy()


def critic_inputs(batch: Any, step: Any, central: bool) -> Tensor:
    """The mover's observation or, for a central critic, every seat's, from the mover leftwards."""
    if not central:
        return torch.from_numpy(step.observation)
    by_seat = batch.state().reshape(batch.size, batch.players, -1)
    order = (step.seat[:, None] + np.arange(batch.players)) % batch.players
    return torch.from_numpy(by_seat[np.arange(batch.size)[:, None], order]).flatten(1)


def advantages_by_seat(
    rollout: dict[str, Tensor], last_seats: Tensor, last_values: Tensor, args: Args
) -> tuple[Tensor, Tensor]:
    """GAE along each seat's own decisions, and which decisions have a known outcome.

    A decision earns all that its seat receives until that seat decides again, on others' turns
    too. A seat's last decision in the rollout only lends its value to the one before.
    """
    steps, games, players = rollout["rewards"].shape
    rows = torch.arange(games)
    advantages, usable = torch.zeros(steps, games), torch.zeros(steps, games, dtype=torch.bool)
    # Going backwards, for each seat: what it has received since, and its next decision.
    received, next_value, next_advantage = torch.zeros(3, games, players)
    known = torch.zeros(games, players, dtype=torch.bool)
    next_value[rows, last_seats], known[rows, last_seats] = last_values, True
    for t in reversed(range(steps)):
        ended, mover, value = rollout["dones"][t], (rows, rollout["seats"][t]), rollout["values"][t]
        received[ended] = next_value[ended] = next_advantage[ended] = 0
        known[ended] = True
        received += rollout["rewards"][t]
        td_error = received[mover] + args.gamma * next_value[mover] - value
        advantage = td_error + args.gamma * args.gae_lambda * next_advantage[mover]
        advantages[t], usable[t] = advantage * known[mover], known[mover]
        received[mover], known[mover] = 0, True
        next_value[mover], next_advantage[mover] = value, advantages[t]
    return advantages, usable


@torch.no_grad()
def collect(agent: Agent, batch: Any, step: Any, args: Args) -> tuple[dict[str, Tensor], Any]:
    """The usable decisions of a rollout, a row each, and the step to go on from."""
    history = []
    for _ in range(args.num_steps):
        observations, masks = torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)
        log_probs = agent.log_probs(observations, masks)
        actions = torch.multinomial(log_probs.softmax(dim=1), 1)
        for_critic = critic_inputs(batch, step, args.central_critic)
        seats, step = step.seat, batch.step(actions[:, 0].numpy())  # a finished game restarts
        history.append(
            {
                "observations": observations,
                "masks": masks,
                "for_critic": for_critic,
                "seats": torch.from_numpy(seats),
                "actions": actions,
                "log_probs": log_probs.gather(1, actions)[:, 0],
                "values": agent.value(for_critic),
                "rewards": torch.from_numpy(step.reward) * args.reward_scale,  # for every seat
                "dones": torch.from_numpy(step.done),
            }
        )
    rollout = {name: torch.stack([each[name] for each in history]) for name in history[0]}
    last_values = agent.value(critic_inputs(batch, step, args.central_critic))
    advantages, usable = advantages_by_seat(rollout, torch.from_numpy(step.seat), last_values, args)
    rollout |= {"advantages": advantages, "returns": advantages + rollout["values"]}
    return {name: tensor[usable] for name, tensor in rollout.items()}, step


def update(agent: Agent, optimizer: Any, rollout: dict[str, Tensor], args: Args) -> None:
    samples = len(rollout["actions"])
    minibatches = max(1, samples // max(2, args.minibatch))
    for _ in range(args.epochs):
        for rows in torch.randperm(samples).tensor_split(minibatches):
            part = {name: tensor.index_select(0, rows) for name, tensor in rollout.items()}
            log_probs = agent.log_probs(part["observations"], part["masks"])
            ratio = (log_probs.gather(1, part["actions"])[:, 0] - part["log_probs"]).exp()
            clipped = ratio.clamp(1 - args.clip_coef, 1 + args.clip_coef)
            advantages = part["advantages"]
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)

            policy_loss = -torch.min(advantages * ratio, advantages * clipped).mean()
            value_loss = (agent.value(part["for_critic"]) - part["returns"]).square().mean()
            entropy = -(log_probs.softmax(dim=1) * log_probs).sum(dim=1).mean()
            loss = policy_loss + args.vf_coef * value_loss - args.ent_coef * entropy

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
    step = batch.reset()
    critic_size = critic_inputs(batch, step, args.central_critic).shape[1]
    agent = Agent(batch.layout.size, critic_size, len(batch.moves), args.width)
    optimizer = torch.optim.Adam(agent.parameters(), args.learning_rate, eps=1e-5, fused=True)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        if any(args.out.iterdir()):
            raise ValueError(f"{args.out} is in use: choose a new or empty folder")
    started, decisions, progress = time.process_time(), 0, 0.0
    while progress < 1:
        optimizer.param_groups[0]["lr"] = args.learning_rate * (1 - progress)
        rollout, step = collect(agent, batch, step, args)
        update(agent, optimizer, rollout, args)
        decisions += args.num_envs * args.num_steps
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
