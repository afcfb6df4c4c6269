"""Measures the effect of being dealt a card, which is random, as completing one is not."""

from typing import Any

import numpy as np

from potion_agents.arena.contest import Contest, Played, dealt, enter
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.schedule import Teams
from potion_agents.arena.stopping import results_attached
from potion_agents.loading import AgentSpec
from potion_agents.reports.tables import Interval
from potion_agents.studies.balance.effects import Effects, Factor, estimate
from potion_agents.studies.balance.report import Balance, Effect
from potion_envs.catalogue import make_game
from potion_envs.parks.game import Parks
from potion_envs.parks.state import ABILITIES, SLOTS
from potion_envs.util.checks import MAX_SEED, InputError, whole

MAX_GAMES = 1_000_000
TOLERANCE = 0.05  # of the mean score: no smaller lead over the median makes an outlier
_FEWEST_DEALT = 5
_DEALS_AT_ONCE = 4096
_PLACES = ("first", "second", "third", "fourth", "fifth")


def card_balance(
    cards: Any = "standard",
    agent: AgentSpec = "heuristic",
    *,
    games: int = 20_000,
    seed: int = 0,
    jobs: int = 1,
    isolate: bool = False,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Balance:
    """What each card, ability and place in the turn order of Parks & Potions is worth.

    The agent plays every seat. Further keywords are the game's options, or as in `evaluate`.
    """
    game = make_game("parks", cards=cards, **options)
    assert isinstance(game, Parks)
    if game.variant == "coop":
        raise InputError("co-op deals no hands and has no points: choose base, draft or solo")
    seed = whole(seed, "seed", 0, MAX_SEED)
    games = whole(games, "games", 1, MAX_GAMES)
    factors = _dealt_factors(game, seed, games)
    if not _is_enough(factors):
        raise InputError(
            f"{games:,} games are too few: each card must be dealt {_FEWEST_DEALT} times or more"
        )
    results: list[Played] = []
    with Executor(jobs, isolate=isolate, load_timeout=None) as executor:
        entrants = enter([agent], game, seed, executor.load)

        def balance() -> Balance | None:
            done = sum(len(played.chairs) for played in results)
            so_far = {key: Factor(f.names, f.dealt[:done]) for key, f in factors.items()}
            if not _is_enough(so_far):
                return None
            return _balance_of(game, entrants[0].name, seed, so_far, Played.joined(results))

        with results_attached(balance):
            contest = Contest(game, entrants, Teams(game.players, 1), seed)
            executor.play_into(results, contest, games, on_progress)
    return _balance_of(game, entrants[0].name, seed, factors, Played.joined(results))


def _dealt_factors(game: Parks, seed: int, games: int) -> dict[str, Factor]:
    names, seats = [card.name for card in game.index.cards], np.arange(game.players)
    hands = np.empty((games, game.players, SLOTS), np.int8)
    abilities, places = np.empty((2, games, game.players, 1), np.int8)
    for start in range(0, games, _DEALS_AT_ONCE):
        deals = np.arange(start, min(start + _DEALS_AT_ONCE, games))
        states = dealt(game, seed, deals).states
        hands[deals] = states["seats"]["hand"][:, seats]
        abilities[deals, :, 0] = states["seats"]["ability"][:, seats]
        places[deals, :, 0] = (seats - states["first"][:, None]) % game.players
    factors = {"cards": Factor(names, hands)}
    if game.options.get("abilities", True):
        factors["abilities"] = Factor(ABILITIES, abilities)
    if game.players > 1:
        factors["turn_order"] = Factor(_PLACES[: game.players], places)
    return factors


def _is_enough(factors: dict[str, Factor]) -> bool:
    return all(factor.counts.min() >= _FEWEST_DEALT for factor in factors.values())


def _balance_of(
    game: Parks, agent: str, seed: int, factors: dict[str, Factor], played: Played
) -> Balance:
    scores, wins = played.scores[:, 0], played.wins[:, 0]
    score = float(scores.mean())
    tolerance = TOLERANCE * score
    comparisons = sum(len(factor.names) for factor in factors.values())
    on_score, on_wins = (estimate(list(factors.values()), each) for each in (scores, wins))
    tables = {
        key: _lines(factor, points, shares, tolerance, comparisons)
        for (key, factor), points, shares in zip(factors.items(), on_score, on_wins, strict=True)
    }
    cards, abilities = (
        sorted(tables.get(key, []), key=lambda line: -line.effect) for key in ("cards", "abilities")
    )
    places = tables.get("turn_order", [])
    detectable = {
        key: tolerance + effects.detectable(comparisons)
        for key, effects in zip(factors, on_score, strict=True)
    }
    games = len(scores)
    return Balance(game, agent, seed, games, score, tolerance, detectable, cards, abilities, places)


def _lines(
    factor: Factor, score: Effects, wins: Effects, tolerance: float, comparisons: int
) -> list[Effect]:
    # From the median, as one overpowered card puts all the others below the mean.
    beyond = abs(score.means - np.median(score.means)) > tolerance + score.half_width(comparisons)
    figures = zip(_with_intervals(score), _with_intervals(wins), strict=True)
    return [
        Effect(name, int(score.counts[at]), *points, *share, bool(beyond[at]))
        for at, (name, (points, share)) in enumerate(zip(factor.names, figures, strict=True))
    ]


def _with_intervals(effects: Effects) -> list[tuple[float, Interval]]:
    pairs = zip(effects.means.tolist(), effects.half_width().tolist(), strict=True)
    return [(mean, (mean - half, mean + half)) for mean, half in pairs]
