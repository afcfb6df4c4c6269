"""The games of an evaluation or a tournament, in chunks that any process can play."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.isolated import IsolatedBot
from potion_agents.arena.referee import MAX_CAUSE, Ask, Referee, added_up
from potion_agents.arena.schedule import ENTRANTS, Schedule, seed_for
from potion_agents.bots.bot import AgentError, Bot
from potion_agents.levels import Level
from potion_agents.loading import AgentSpec, label_of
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


class Played(NamedTuple):
    """Consecutive deals. The arrays are (deals, games of a deal, seats)."""

    chairs: Array
    scores: Array
    wins: Array
    moves: Sequence[Moves]  # each game's, if they are kept
    faults: Mapping[int, Faults] = {}  # by the place of each entrant that made any

    @classmethod
    def joined(cls, chunks: Sequence["Played"]) -> "Played":
        *arrays, moves, faults = zip(*chunks, strict=True)
        chairs, scores, wins = map(np.concatenate, arrays)
        return cls(
            chairs, scores, wins, [game for chunk in moves for game in chunk], added_up(faults)
        )

    def record(self, game: Game, names: Sequence[str], seed: int, number: int) -> Record:
        """One game, with its moves if they are kept."""
        deal, turn = divmod(number, self.chairs.shape[1])
        actions, replaced = self.moves[number] if self.moves else Moves(b"", [])
        moves = [game.moves[action] for action in actions]
        players = [names[place] for place in self.chairs[deal, turn]]
        return Record(game.drawn(seed, [deal])[0], seed, deal, moves, players, replaced=replaced)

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
        }


@dataclass(frozen=True)
class Contest:
    game: Game
    agents: Sequence[Agent]
    schedule: Schedule
    seed: int
    keeps_moves: bool = False
    move_timeout: float | None = None  # seconds for a bot, which only workers enforce
    load_timeout: float | None = None
    plays_on: bool = False  # after a bot's fault, with a random move

    def chunks(self, games: int) -> list[range]:
        """The deals for so many games. No result depends on who plays which chunk."""
        per_deal = self.schedule.games_per_deal
        deals = -(-games // per_deal)
        size = max(1, min(map(_games_at_once, self.agents)) // per_deal)
        return [range(start, min(start + size, deals)) for start in range(0, deals, size)]

    def play(self, deals: range, ask: Ask | None = None) -> Played:
        chairs = self.schedule.chairs(deals)
        numbers = np.repeat(deals, self.schedule.games_per_deal)
        batch = dealt(self.game, self.seed, numbers)
        referees = {
            place: Referee(agent, ask or Bot.pick, self.plays_on)
            for place, agent in enumerate(self.agents)
            if isinstance(agent, Bot) and (ask or self.plays_on)
        }
        agents = [referees.get(place, agent) for place, agent in enumerate(self.agents)]
        seating = Seating(batch, agents, chairs.reshape(len(batch), -1))
        seating.log = [] if self.keeps_moves else None
        try:
            outcome = seating.let_agents_play()
        except AgentError as error:
            error.seed = self.seed
            raise
        logs = np.transpose(seating.log or [])
        moves = [Moves(log[log != CALLER].astype(np.uint8).tobytes(), []) for log in logs]
        if self.keeps_moves:
            for row, number in sorted(at for each in referees.values() for at in each.replaced):
                moves[row].replaced.append(number)
        scores, wins = outcome.final_scores, outcome.wins
        faults = {place: each.faults for place, each in referees.items() if each.faults}
        return Played(
            chairs, scores.reshape(chairs.shape), wins.reshape(chairs.shape), moves, faults
        )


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
        raise failures[0][1]
    if failures:
        lines = "".join(f"\n- {name}: {cause_of(name, error)}" for name, error in failures)
        raise InputError(f"{len(failures)} agents cannot play:{lines}")


def cause_of(name: str, error: Exception) -> str:
    return str(error).removeprefix(f"{name} ")[:MAX_CAUSE]


def _games_at_once(agent: Agent) -> int:
    """Fast agents need large batches; slow ones need small ones, to share out and to stop."""
    if isinstance(agent, Scripted | NetworkAgent | Level):
        return 1024
    if isinstance(agent, Master):
        return 64
    if isinstance(agent, Bot | IsolatedBot):
        return 256 if agent.takes_batches else 32
    return 4
