"""The games of an evaluation or a tournament, in chunks that any process can play."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.referee import Log, Referee, added_up
from potion_agents.arena.schedule import ENTRANTS, Schedule, seed_for
from potion_agents.bots.bot import AgentError, Bot
from potion_agents.bots.strategy import MAX_TEXT
from potion_agents.catalogue import strategies_of
from potion_agents.levels import Level
from potion_agents.loading import AgentSpec, label_of
from potion_agents.mixtures import members_of, with_bots
from potion_agents.neural.master import Master
from potion_agents.neural.trained import NetworkAgent
from potion_agents.reports.tables import Faults
from potion_agents.scripted.baselines import Scripted
from potion_agents.seating import CALLER, Seating
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.records import Record
from potion_envs.util.checks import InputError

MAX_GAMES = 10_000_000
MAX_RECORDS = 100_000


class Moves(NamedTuple):
    """One game's."""

    actions: bytes
    replaced: list[int]  # the numbers, from 1, of those played at random after a bot's fault


@dataclass(frozen=True)
class Cause:
    """One kind of fault that an entrant made, and the first game that shows it."""

    place: int
    kind: str
    count: int
    text: str
    game: int
    seat: int
    move: int  # its number, from 1
    moves: Moves


class Played(NamedTuple):
    """Consecutive deals. The arrays are (deals, games of a deal, seats)."""

    chairs: Array
    scores: Array
    wins: Array
    moves: Sequence[Moves]  # each game's, if they are kept
    faults: Mapping[int, Faults] = {}  # by the place of each entrant that made any
    causes: Sequence[Cause] = ()
    seconds: float = 0  # that the users' bots took to choose
    healed: Array | None = None  # in co-op, by each seat's whole team

    @classmethod
    def joined(cls, chunks: Sequence["Played"]) -> "Played":
        *arrays, moves, faults, causes, seconds, healed = zip(*chunks, strict=True)
        chairs, scores, wins = map(np.concatenate, arrays)
        every_game = [game for chunk in moves for game in chunk]
        distinct = _distinct([cause for chunk in causes for cause in chunk])
        rest = distinct, sum(seconds), None if healed[0] is None else np.concatenate(healed)
        return cls(chairs, scores, wins, every_game, added_up(faults), *rest)

    def only(self, games: slice | list[int]) -> "Played":
        """The results of these games of each deal."""
        chairs, scores, wins = (each[:, games] for each in self[:3])
        healed = None if self.healed is None else self.healed[:, games]
        return Played(chairs, scores, wins, [], self.faults, healed=healed)

    def record(
        self, game: Game, names: Sequence[str], seed: int, number: int, moves: Moves | None = None
    ) -> Record:
        """One game, with its moves if they are given or kept."""
        deal, turn = divmod(number, self.chairs.shape[1])
        actions, replaced = moves or (self.moves[number] if self.moves else Moves(b"", []))
        named = [game.moves[action] for action in actions]
        players = [names[place] for place in self.chairs[deal, turn]]
        return Record(game.drawn(seed, [deal])[0], seed, deal, named, players, replaced=replaced)

    def seat_columns(self, game: Game, deals: range) -> dict[str, Array]:
        """A row for each seat of each game. `agent` holds places among the entrants."""
        span = slice(deals.start, deals.stop)
        chairs, scores = self.chairs[span], self.scores[span]
        deal, turn, seat = np.indices(chairs.shape, np.int32).reshape(3, -1)
        deal += deals.start
        return {
            "game": deal * chairs.shape[1] + turn,
            "deal": deal,
            "seat": seat,
            "agent": chairs.ravel(),
            "score": scores.ravel(),
            "margin": game.margins(scores).ravel(),
            "win": self.wins[span].ravel(),
            **({} if self.healed is None else {"healed": self.healed[span].ravel()}),
        }


@dataclass(frozen=True)
class Contest:
    game: Game
    agents: Sequence[Agent]
    schedule: Schedule
    seed: int
    keeps_moves: bool = False
    label: str = ""  # tells it from the run's other contests
    plays_on: bool = False  # after a bot's fault, with a random move

    def chunk_sizes(self, concurrency: int) -> tuple[int, int]:
        """The fewest and the most deals to play at once.

        A bot that is asked about whole batches may answer by their make-up, so they never vary.
        """
        games, per_deal = min(map(_games_at_once, self._players)), self.schedule.games_per_deal
        if {each.takes_batches for each in self._players if isinstance(each, Bot)} != {False}:
            return (max(1, games // per_deal),) * 2
        small = -(-concurrency // per_deal)
        return small, max(small, games // per_deal)

    def play(self, deals: range) -> Played:
        before, chairs = self._bots_seconds(), self.schedule.chairs(deals)
        batch = dealt(self.game, self.seed, np.repeat(deals, self.schedule.games_per_deal))
        agents, logs = self.agents, [Log(agent.name) for agent in self.agents]
        if self.plays_on:
            pairs = zip(agents, logs, strict=True)
            agents = [with_bots(agent, partial(Referee, log)) for agent, log in pairs]
        seating = Seating(batch, agents, chairs.reshape(len(batch), -1))
        seating.log = [] if self.keeps_moves or self.plays_on else None
        try:
            outcome = seating.let_agents_play()
        except AgentError as error:
            error.seed = self.seed
            raise
        faults = {place: log.faults for place, log in enumerate(logs) if log.replaced}
        steps = np.transpose(seating.log or []) if self.keeps_moves or faults else ()
        moves = [Moves(own[own != CALLER].astype(np.uint8).tobytes(), []) for own in steps]
        causes, first = [], deals.start * self.schedule.games_per_deal
        replaced = sorted((each, place) for place, log in enumerate(logs) for each in log.replaced)
        for (row, number, seat, kind, text), place in replaced:
            moves[row].replaced.append(number)
            causes.append(Cause(place, kind, 1, text, first + row, seat, number, moves[row]))
        scores, wins = (each.reshape(chairs.shape) for each in outcome[2:])
        kept, seconds = moves if self.keeps_moves else [], self._bots_seconds() - before
        healed = None
        if scores_are_wins(self.game) and (count := strategies_of(self.game.name).healed):
            healed = count(batch.states).repeat(self.game.players).reshape(chairs.shape)
        return Played(chairs, scores, wins, kept, faults, _distinct(causes), seconds, healed)

    @property
    def _players(self) -> list[Agent]:
        return [member for agent in self.agents for member in members_of(agent)]

    def _bots_seconds(self) -> float:
        return sum(each.strategy.seconds for each in self._players if isinstance(each, Bot))


def _distinct(causes: Sequence[Cause]) -> list[Cause]:
    found: dict[tuple[int, str], Cause] = {}
    for each in causes:
        first = found.get((each.place, each.kind))
        found[each.place, each.kind] = (
            replace(first, count=first.count + each.count) if first else each
        )
    return list(found.values())


def scores_are_wins(game: Game) -> bool:
    """As in co-op."""
    return game.score_range == (0, 1)


def identities(agents: Mapping[str, Agent]) -> dict[str, Any]:
    """What a resumed run must find the same."""
    return {name: {"agent": each.name, "checksum": each.checksum} for name, each in agents.items()}


def dealt(game: Game, seed: int, deals: Array) -> Batch:
    """A batch with the seed's deals of these numbers, which stay over when they end."""
    batch = Batch(game.drawn(seed, deals), len(deals), seed=seed, restart=False)
    batch.begin(deals)
    return batch


def enter(
    agents: Sequence[AgentSpec], game: Game, seed: int, load: Callable[..., Agent]
) -> list[Agent]:
    """Copies of the agents, each with noise of its own. An error lists all that don't load."""
    entrants, failures = try_to_enter(agents, game, seed, load)
    raise_all([(label_of(agents[place]), error) for place, error in failures.items()])
    return list(entrants.values())


def try_to_enter(
    agents: Sequence[AgentSpec], game: Game, seed: int, load: Callable[..., Agent]
) -> tuple[dict[int, Agent], dict[int, Exception]]:
    """Those that load, and the others' errors, by their places."""
    entrants: dict[int, Agent] = {}
    failures: dict[int, Exception] = {}
    for place, agent in enumerate(agents):
        own_seed = seed_for(seed, ENTRANTS, place)
        try:
            entrants[place] = copy.copy(load(agent, game.env_id, seed=own_seed))
            entrants[place].reseed(own_seed)
        except (ValueError, OSError, ModuleNotFoundError) as error:
            failures[place] = error
    return entrants, failures


def raise_all(failures: Sequence[tuple[str, Exception]]) -> None:
    """Each is an agent's name and its error."""
    if len(failures) == 1:
        ((name, error),) = failures
        is_named = name in str(error) or type(error) is not InputError
        raise error if is_named else InputError(f"{name}: {error}")
    if failures:
        lines = "".join(f"\n- {name}: {cause_of(name, error)}" for name, error in failures)
        raise InputError(f"{len(failures)} agents cannot play:{lines}")


def cause_of(name: str, error: Exception) -> str:
    return str(error).removeprefix(f"{name} ")[:MAX_TEXT]


def _games_at_once(agent: Agent) -> int:
    """Fast agents need large batches; slow ones need small ones, to share out and to stop."""
    if isinstance(agent, Scripted | NetworkAgent | Level):
        return 1024
    if isinstance(agent, Master):
        return 64
    if isinstance(agent, Bot):
        return 1024 if agent.takes_batches else 256
    return 4
