"""Exact best responses to an agent, in a game small enough to search whole."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from potion_agents.agent import Agent
from potion_agents.bots.bot import Bot
from potion_agents.bots.code import describe_failure
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.neural.trained import NetworkAgent
from potion_agents.scripted.baselines import Scripted
from potion_agents.whole_tree import Level, WholeTree, whole_tree
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.engine.rewards import REWARDS
from potion_envs.engine.structs import Array
from potion_envs.tree import returns
from potion_envs.util.checks import keyed, number, one_of, whole

MAX_SAMPLES = 10_000
# The probability of each move, (games, moves), for the seats on turn in a batch.
Odds = Callable[[Batch], Array]


@dataclass(frozen=True)
class Exploitability:
    """In units of the reward. `samples` is None where the figures are exact."""

    nash_conv: float  # what the seats gain in all, if each alone changes to its best response
    exploitability: float  # that for one seat, on average
    values: list[float]  # each seat's return, with the agent in every seat
    best_responses: list[float]  # each seat's return, if it alone plays its best response
    information_states: int
    samples: int | None


def exploitability(
    agent: AgentSpec,
    game: str,
    *,
    reward: str = "margin",
    temperature: float = 0,
    samples: int = 32,
    seed: int = 0,
    **options: Any,
) -> Exploitability:
    """What a perfect opponent, who knows the agent's strategy but not its cards, gains on it.

    An agent that plays at random without telling its probabilities is sampled so many times.
    """
    rules = make_game(game, **options)
    one_of(reward, "reward", REWARDS)
    whole(samples, "samples", 2, MAX_SAMPLES)
    player = load_agent(agent, game, seed=seed, temperature=temperature)
    tree = whole_tree(rules)
    reach, drawn = _own_reach(tree, player, samples)
    payoffs = returns(rules, tree.ends, reward) * tree.chances[:, None]
    values = (payoffs * reach.prod(axis=1, keepdims=True)).sum(axis=0).tolist()
    best = [
        _best_return(tree, seat, payoffs[:, seat] * np.delete(reach, seat, axis=1).prod(axis=1))
        for seat in range(rules.players)
    ]
    gain = sum(best) - sum(values)
    states = sum(len(level.examples) for level in tree.levels)
    return Exploitability(gain, gain / rules.players, values, best, states, drawn)


def _best_return(tree: WholeTree, seat: int, worth: Array) -> float:
    """Backward induction. `worth` is each ending's payoff, times the odds that others go there."""
    for level in reversed(tree.levels):
        states = level.state_of[level.parents]
        totals = np.full((len(level.examples), len(tree.game.moves)), -np.inf)
        totals[states, level.moves] = 0
        np.add.at(totals, (states, level.moves), worth)
        played = (level.seats[states] != seat) | (level.moves == totals.argmax(axis=1)[states])
        worth = np.bincount(level.parents, worth * played)
    return float(worth.sum())


def _own_reach(tree: WholeTree, agent: Agent, samples: int) -> tuple[Array, int | None]:
    """For each ending and seat, how likely the agent is to make that seat's moves on the way."""
    if (odds := _stated_odds(agent)) is not None:
        return _walk(tree, agent, odds, 0), None

    def one_hot(batch: Batch) -> Array:
        return np.eye(len(batch.moves))[agent.act(batch)]

    first, second = (_walk(tree, agent, one_hot, sample) for sample in range(2))
    if (first == second).all():
        return first, None
    rest = (_walk(tree, agent, one_hot, sample) for sample in range(2, samples))
    return sum(rest, first + second) / samples, samples


def _walk(tree: WholeTree, agent: Agent, odds: Odds, sample: int) -> Array:
    """Ask once in each information state that the agent's own moves can lead it to."""
    reach = np.ones((len(tree.levels[0].state_of), tree.game.players))
    memories = np.full(reach.shape, None)
    owner = agent._strategy if isinstance(agent, Bot) else agent  # of the memories
    for level in tree.levels:
        own = level.examples, level.seats
        asked = np.flatnonzero(reach[own])
        batch = _batch_of(tree, level, asked, sample)
        kept = np.full(len(level.examples), None)
        for row, (state, memory) in enumerate(zip(asked, memories[own][asked], strict=True)):
            kept[state] = batch.memory(owner, row)
            if memory:
                kept[state].update(copy.deepcopy(memory))
        shares = np.zeros((len(level.examples), len(batch.moves)))
        shares[asked] = odds(batch)
        states = level.state_of[level.parents]
        movers = np.arange(len(states)), level.seats[states]
        reach, memories = reach[level.parents], memories[level.parents]
        reach[movers] *= shares[states, level.moves]
        memories[movers] = kept[states]
    return reach


def _batch_of(tree: WholeTree, level: Level, asked: Array, sample: int) -> Batch:
    states = level.positions[asked]
    states["number"] = sample * len(level.examples) + asked  # which the agent's noise follows
    batch = Batch(tree.game, len(states), seed=0, restart=False)
    batch.load(states)
    return batch


def _stated_odds(agent: Agent) -> Odds | None:
    if isinstance(agent, Scripted) and agent.name == "random":
        return _uniform
    if isinstance(agent, NetworkAgent) and agent.temperature:
        return lambda batch: agent.assess(batch)[0]
    if isinstance(agent, Bot) and (ask := getattr(_users_object(agent), "probabilities", None)):
        return lambda batch: np.array(
            [_checked_odds(agent.name, ask, batch, row) for row in range(batch.size)]
        )
    return None


def _uniform(batch: Batch) -> Array:
    masks = batch.observe()[1]
    return masks / masks.sum(axis=1, keepdims=True)


def _users_object(bot: Bot) -> Any:
    """The instance whose `choose` or `act` the bot calls, if that is a method."""
    return getattr(getattr(bot._strategy.call, "func", None), "__self__", None)


def _checked_odds(
    name: str, ask: Callable[..., Mapping[str, Any]], batch: Batch, row: int
) -> Array:
    what, legal = f"{name}'s probabilities", batch.game.legal_names(batch.states[row])
    try:
        answer = ask(batch.view(row))
    except Exception as error:
        raise ValueError(f"{what} raised {describe_failure(error)}") from error
    shares = np.zeros(len(batch.moves))
    for move, share in keyed(answer, what, ()).items():
        one_of(move, f"a move in {what}", legal)
        shares[batch.moves.index(move)] = number(share, f"each of {what}", 0, 1)
    if not math.isclose(shares.sum(), 1, abs_tol=1e-4):
        raise ValueError(f"{what} add up to {shares.sum():g}, not 1")
    return shares / shares.sum()
