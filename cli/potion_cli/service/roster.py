"""The agents that the service plays. They are all loaded at the start: a request only picks one."""

import copy
import re
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from potion_agents.agent import Agent, batch_on_turn
from potion_agents.levels import Level
from potion_agents.loading import BUILT_IN, load_agent
from potion_agents.neural.network import Network
from potion_agents.neural.trained import Champion, NetworkAgent, Trained
from potion_agents.scripted.baselines import Scripted
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.engine.structs import View
from potion_envs.util.checks import MAX_SEED, InputError, keyed, one_of, whole, with_integers

_NAME = re.compile(r"[\w.-]{1,64}")
_KEYS = ("agent", "view", "seed")


class Entry(NamedTuple):
    agent: Agent
    # Whether it always answers in about a millisecond.
    is_quick: bool
    # A user's code may not expect two threads at once.
    lock: AbstractContextManager[Any]


class Question(NamedTuple):
    entry: Entry
    view: View
    batch: Batch
    seed: int

    def answer(self) -> dict[str, Any]:
        agent, moves = self.entry.agent, self.batch.moves
        if isinstance(agent, NetworkAgent) and agent.temperature == 0:
            with self.entry.lock:
                (shares,), (value,) = agent.assess(self.batch)
            legal = self.batch.game.legal_names(self.batch.states[0])
            probabilities = {move: float(shares[moves.index(move)]) for move in legal}
            return {
                "move": moves[shares.argmax()],
                "probabilities": probabilities,
                "value": float(value),
            }
        agent = copy.copy(agent)
        agent.reseed(self.seed)
        with self.entry.lock:
            return {"move": agent.choose(self.view)}


class Roster:
    def __init__(self, games: Sequence[str], named: Sequence[str]) -> None:
        """Each of `named` is NAME=SPEC."""
        self._entries = {
            name: _load_entries(name, spec, games) for name, spec in _specs(named).items()
        }

    def listing(self) -> dict[str, list[str]]:
        """The games that each agent plays."""
        return {name: list(entries) for name, entries in self._entries.items()}

    def question(self, asked: Any) -> Question:
        """Raise a ValueError that names the key at fault."""
        for key in keyed(asked, "the body", ("agent", "view")):
            one_of(key, "a key of the body", _KEYS)
        one_of(asked["agent"], "agent", list(self._entries))
        entries, batch = self._entries[asked["agent"]], batch_on_turn(asked["view"])
        if batch.game.name not in entries:
            raise InputError(
                f"the view's game is {batch.game.name}, "
                f"but here the agent {asked['agent']} plays only {' and '.join(entries)}"
            )
        # By default the position is the seed: choices vary, yet a request repeats its answer.
        seed = with_integers(asked.get("seed"))
        seed = zlib.crc32(batch.states.data) if seed is None else whole(seed, "seed", 0, MAX_SEED)
        return Question(entries[batch.game.name], asked["view"], batch, seed)


def _load_entries(name: str, spec: str, games: Sequence[str]) -> dict[str, Entry]:
    """An entry for each game that the agent can play. The trial move also warms it up."""
    entries, faults = {}, []
    lock = nullcontext() if spec in BUILT_IN else threading.Lock()
    for game in games:
        try:
            agent = load_agent(spec, game)
            entry = Entry(agent, _is_quick(agent), lock)
            for view in _openings(game, every_mode=spec in BUILT_IN):
                Question(entry, view, batch_on_turn(view), seed=0).answer()
            entries[game] = entry
        except (ValueError, ChildProcessError) as error:
            faults.append(str(error))
    if not entries:
        raise InputError(f"the agent {name} cannot be served: {faults[0]}")
    return entries


def _specs(named: Sequence[str]) -> Mapping[str, str]:
    """The user's agents load first, so that mistakes are found at once."""
    specs: dict[str, str] = {}
    for text in named:
        name, _, spec = text.partition("=")
        if not spec or not _NAME.fullmatch(name):
            raise InputError(f"--agent must be NAME=SPEC, as in mine=runs/mine, not {text!r}")
        if name in specs or name in BUILT_IN:
            raise InputError(f"--agent needs a name of its own, and {name} is taken")
        specs[name] = spec
    return specs | {name: name for name in BUILT_IN}


def _is_quick(agent: Agent) -> bool:
    if isinstance(agent, Trained):
        return isinstance(agent.policy.network, Network)
    return isinstance(agent, Scripted | Level | Champion)


def _openings(name: str, every_mode: bool) -> Iterator[View]:
    """A champion loads its weights by the variant, so there is a view of each."""
    modes = make_game(name).display.modes.values() if every_mode else [{}]
    games = [make_game(name, **options) for options in modes]
    for game in {game.variant: game for game in reversed(games)}.values():
        batch = Batch(game, 1, seed=0)
        batch.reset()
        yield batch.view(0)
