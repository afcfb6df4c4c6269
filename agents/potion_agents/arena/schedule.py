"""Who sits where. A deal is played several times, and all its games together are one sample."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.checks import InputError

MAX_ENTRANTS = 64

# What a run's seed is used for, apart from the deals.
SEATING, ENTRANTS, BOOTSTRAP = range(3)


def seed_for(seed: int, *purpose: int) -> int:
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0])


@dataclass(frozen=True)
class Rotation:
    """The entrants sit clockwise in the line-up's order, and all move one seat on for each game."""

    line_up: tuple[int, ...]
    games_per_deal: int

    def chairs(self, deals: range) -> Array:
        players = len(self.line_up)
        games = np.arange(deals.start * self.games_per_deal, deals.stop * self.games_per_deal)
        places = (np.arange(players) - games[:, None]) % players
        return np.array(self.line_up, np.int8)[places].reshape(len(deals), -1, players)


@dataclass(frozen=True)
class Teams:
    """Each entrant plays each deal alone, in all the seats.

    If the teams are mixed, each then plays among copies of each other, a seat further on each deal.
    """

    players: int
    entrants: int
    is_mixed: bool = False

    @property
    def games_per_deal(self) -> int:
        return len(self.pairs)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """For each game of a deal, the entrant with one seat and the entrant with the rest."""
        places = range(self.entrants)
        return [*enumerate(places), *(permutations(places, 2) if self.is_mixed else ())]

    def chairs(self, deals: range) -> Array:
        one, rest = np.array(self.pairs, np.int8).T[..., None]
        alone = np.array(deals)[:, None, None] % self.players == np.arange(self.players)
        return np.where(alone, one, rest)


@dataclass(frozen=True)
class Carousel:
    """Each entrant plays each seat of each deal once, so a deal has a game for each entrant.

    The entrants form a ring, each seat looks at one place on it, and the ring turns a step a game.
    The ring and the seats' places are shuffled for each deal, so that neighbours vary.
    """

    players: int
    games_per_deal: int
    seed: int

    def chairs(self, deals: range) -> Array:
        entrants = self.games_per_deal
        width = entrants + self.players
        bits = np.random.PCG64(seed_for(self.seed, SEATING)).advance(deals.start * width)
        draws = bits.random_raw((len(deals), width))
        ring = draws[:, :entrants].argsort(axis=1)
        places = draws[:, entrants:].argsort(axis=1)
        turned = (places[:, None, :] + np.arange(entrants)[:, None]) % entrants
        return np.take_along_axis(ring[:, None, :], turned, axis=2).astype(np.int8)


@dataclass(frozen=True)
class Payoffs:
    """After the carousel, each entrant plays each seat of the deal among copies of each other."""

    carousel: Carousel

    @property
    def games_per_deal(self) -> int:
        return self.carousel.games_per_deal + len(self.pairs)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """For each of those games, the entrant with one seat and the entrant with the rest."""
        pairs = permutations(range(self.carousel.games_per_deal), 2)
        return [pair for pair in pairs for _ in range(self.carousel.players)]

    def chairs(self, deals: range) -> Array:
        one, rest = np.array(self.pairs, np.int8).reshape(-1, 2).T[..., None]
        seats = np.arange(self.carousel.players)
        mixed = np.where(np.arange(len(one))[:, None] % len(seats) == seats, one, rest)
        return np.hstack([self.carousel.chairs(deals), np.tile(mixed, (len(deals), 1, 1))])


# `chairs(deals)` gives the entrant in each seat: (deals, games of a deal, seats).
Schedule = Rotation | Teams | Carousel | Payoffs


def tournament_schedule(game: Game, entrants: int, seed: int, cross_play: bool) -> Schedule:
    if cross_play and game.players == 1:
        raise InputError(f"cross-play needs two seats or more, and {game.variant} has one")
    if game.has_opponents:
        carousel = Carousel(game.players, entrants, seed)
        return Payoffs(carousel) if cross_play else carousel
    return Teams(game.players, entrants, cross_play)
