"""Masked recurrent PPO for self-play, whole in one file, on Potion Zoo's public batch API.

python training/ppo_lstm.py --game poison --minutes 2 --out runs/ppo_lstm
potions eval poison runs/ppo_lstm/bot.py
python training/ppo_lstm.py --game parks --players 1

It is `ppo.py` with an LSTM, whose state each seat keeps to itself: see `Agent.forward`. Nothing
imports this file, so change it freely.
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

Rollout = dict[str, Tensor]  # each is (steps, games, ...)


@dataclass(frozen=True)
class Args:
    """Recurrent PPO"""

    game: str = option("poison or parks.", "poison")
    players: int = option("Seats at the table.", 4)
    seed: int = option("Seed of the deals, weights and sampling.", 0)
    minutes: float = option("Train for this much CPU time.", 2.0)
    steps: int | None = option("Train for this many decisions instead, which repeats exactly.")
    num_envs: int = option("Games played at once.", 256)
    num_steps: int = option("Decisions from each game between updates.", 32)
    minibatch_games: int = option("Games in a gradient step, each with all its steps.", 32)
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
    lstm_width: int = option("Units in the LSTM.", 64)
    eval_games: int = option("Games against greedy at the end.", 2000)
    out: Path | None = option("Save the model in this new folder. The arena plays its bot.py.")


def linear(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Module:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class Agent(nn.Module):
    """One network plays every seat. The heads see the present as well as the LSTM's output."""

    def __init__(self, inputs: int, moves: int, width: int, lstm_width: int) -> None:
        super().__init__()
        self.register_buffer("sizes", torch.tensor([inputs, moves, width, lstm_width]))
        both, self.state_size = width + lstm_width, 2 * lstm_width
        self.encoder = nn.Sequential(linear(inputs, width), nn.ReLU())
        self.lstm = nn.LSTMCell(width, lstm_width)
        self.actor = nn.Sequential(linear(both, width), nn.ReLU(), linear(width, moves, 0.01))
        self.critic = nn.Sequential(linear(both, width), nn.ReLU(), linear(width, 1, 1.0))

    def forward(self, steps: Rollout, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each step's log-probabilities and values, and the states after the last.

        `states` is (games, seats, state_size). A step reads and writes only the mover's, since
        another seat's would give away its hand. A game's first step clears them all.
        """
        encoded, rows, outputs = self.encoder(steps["observations"]), torch.arange(len(states)), []
        for inputs, seats, starts in zip(encoded, steps["seats"], steps["starts"], strict=True):
            states = states.masked_fill(starts[:, None, None], 0)
            hidden, cell = self.lstm(inputs, states[rows, seats].chunk(2, dim=1))
            states = states.index_put((rows, seats), torch.cat([hidden, cell], dim=1))
            outputs.append(hidden)
        features = torch.cat([encoded, torch.stack(outputs)], dim=2)
        logits = self.actor(features).masked_fill(steps["masks"] == 0, ILLEGAL_LOGIT)
        return logits.log_softmax(dim=2), self.critic(features)[..., 0], states

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray, memory: list[Any]) -> np.ndarray:
        """The likeliest legal moves. The arena keeps a dict of `memory` for each seat of a game."""
        blank, seats = np.zeros(self.state_size, np.float32), np.zeros(len(memory), np.int64)
        states = torch.from_numpy(np.stack([own.get("state", blank) for own in memory]))
        step = one_step(observations, masks, seats, np.zeros(len(memory), bool))
        log_probs, _, states = self(step, states[:, None])
        for own, state in zip(memory, states[:, 0].numpy(), strict=True):
            own["state"] = state
        return log_probs[0].argmax(dim=1).numpy()


def one_step(*arrays: np.ndarray) -> Rollout:
    names = "observations", "masks", "seats", "starts"
    return {name: torch.from_numpy(each[None]) for name, each in zip(names, arrays, strict=True)}


def advantages_by_seat(
    rollout: Rollout, last_seats: Tensor, last_values: Tensor, args: Args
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
def collect(
    agent: Agent, batch: Any, step: Any, states: Tensor, args: Args
) -> tuple[Rollout, Any, Tensor]:
    """A rollout, and the step and the states to go on from."""
    history = []
    for _ in range(args.num_steps):
        seen = one_step(step.observation, step.action_mask, step.seat, step.done)
        log_probs, values, states = agent(seen, states)
        actions = torch.multinomial(log_probs[0].softmax(dim=1), 1)[None]
        step = batch.step(actions.flatten().numpy())  # a finished game restarts
        outcome = {
            "actions": actions,
            "log_probs": log_probs.gather(2, actions)[..., 0],
            "values": values,
            "rewards": torch.from_numpy(step.reward[None]) * args.reward_scale,  # for every seat
            "dones": torch.from_numpy(step.done[None]),
        }
        history.append(seen | outcome)
    rollout = {name: torch.cat([each[name] for each in history]) for name in history[0]}
    _, values, _ = agent(one_step(step.observation, step.action_mask, step.seat, step.done), states)
    advantages, usable = advantages_by_seat(rollout, torch.from_numpy(step.seat), values[0], args)
    returns = advantages + rollout["values"]
    return rollout | {"advantages": advantages, "returns": returns, "usable": usable}, step, states


def update(agent: Agent, optimizer: Any, rollout: Rollout, states: Tensor, args: Args) -> None:
    """Each game's steps are replayed in order, from the `states` that the rollout began with."""
    for _ in range(args.epochs):
        for games in torch.randperm(len(states)).split(max(1, args.minibatch_games)):
            steps = {name: tensor.index_select(1, games) for name, tensor in rollout.items()}
            log_probs, values, _ = agent(steps, states[games])
            usable = steps["usable"]
            chosen = log_probs.gather(2, steps["actions"])[..., 0]
            ratio = (chosen - steps["log_probs"])[usable].exp()
            clipped = ratio.clamp(1 - args.clip_coef, 1 + args.clip_coef)
            advantages = steps["advantages"][usable]
            advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)

            policy_loss = -torch.min(advantages * ratio, advantages * clipped).mean()
            value_loss = (values - steps["returns"])[usable].square().mean()
            entropy = -(log_probs.softmax(dim=2) * log_probs).sum(dim=2).mean()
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
    agent = Agent(batch.layout.size, len(batch.moves), args.width, args.lstm_width)
    optimizer = torch.optim.Adam(agent.parameters(), args.learning_rate, eps=1e-5, fused=True)
    step, states = batch.reset(), torch.zeros(args.num_envs, args.players, agent.state_size)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        if any(args.out.iterdir()):
            raise ValueError(f"{args.out} is in use: choose a new or empty folder")
    started, decisions, progress = time.process_time(), 0, 0.0
    while progress < 1:
        optimizer.param_groups[0]["lr"] = args.learning_rate * (1 - progress)
        rollout, step, next_states = collect(agent, batch, step, states, args)
        update(agent, optimizer, rollout, states, args)
        states, decisions = next_states, decisions + args.num_envs * args.num_steps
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
