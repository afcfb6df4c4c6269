"""Working out a tournament's tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from itertools import combinations, permutations, product
from typing import Any

from potion_agents.arena.contest import Played, scores_are_wins
from potion_agents.arena.figures import HEALED_RANGE, Samples, gap_range
from potion_agents.arena.intervals import rate_difference_interval, share_interval, with_mean
from potion_agents.arena.meetings import Meetings, count_meetings
from potion_agents.arena.ratings import rate
from potion_agents.arena.schedule import BOOTSTRAP, seed_for, tournament_schedule
from potion_agents.reports.tables import CrossPlay, Difference, HeadToHead, Seat, Standing, Tables
from potion_envs.game import Game

_RATING_DIGITS = 2


def tabulate(
    game: Game, names: Sequence[str], every_game: Played, seed: int, anchor: str | None = None
) -> Tables:
    # Any further games of a deal are those of cross-play, which has a table of their own.
    played = every_game.only(slice(len(names)))
    is_mixed = every_game.chairs.shape[1] > len(names)
    samples = [Samples.of(game, played, place) for place in range(len(names))]
    # An entrant with several seats at a table cannot win in all of them.
    ceiling = min(1, len(names) / game.players) if game.has_opponents else 1
    lines = []
    for place, name in enumerate(names):
        games = int((played.chairs == place).any(axis=2).sum())
        lines.append({**vars(samples[place].summary(game, games, ceiling)), "agent": name})
    if game.has_opponents:
        meetings = count_meetings(played, len(names))
        zero = None if anchor is None else names.index(anchor)
        ratings = rate(meetings, seed_for(seed, BOOTSTRAP), anchor=zero)
        for line, *ends in zip(lines, *ratings, strict=True):
            rating, low, high = (round(float(each), _RATING_DIGITS) + 0.0 for each in ends)
            line.update(rating=rating, rating_ci=(low, high))
    standings = [Standing(**line) for line in lines]
    order = sorted(range(len(names)), key=lambda place: _rank(standings[place]))
    return Tables(
        [standings[place] for place in order],
        _head_to_head(names, order, meetings) if game.has_opponents else [],
        [
            _difference(game, names[one], names[other], samples[one], samples[other], ceiling)
            for one, other in combinations(order, 2)
        ],
        _seats(names, order, played) if game.has_opponents else [],
        _cross_play(game, names, order, every_game) if is_mixed else [],
    )


def _rank(standing: Standing) -> tuple[float, ...]:
    return -(standing.rating or 0), -standing.score, -standing.win_rate, -(standing.healed or 0)


def _head_to_head(names: Sequence[str], order: list[int], meetings: Meetings) -> list[HeadToHead]:
    ahead = meetings.ahead.sum(axis=0)
    pairs = []
    for one, other in permutations(order, 2):
        if met := round(ahead[one, other] + ahead[other, one]):
            share = float(ahead[one, other] / met)
            interval = meetings.interval(one, other)
            pairs.append(HeadToHead(names[one], names[other], met, share, interval))
    return pairs


def _difference(
    game: Game, name: str, other: str, own: Samples, theirs: Samples, ceiling: float
) -> Difference:
    scores, wins = own.scores - theirs.scores, own.wins - theirs.wins
    score, score_ci = with_mean(scores, gap_range(game))
    if scores_are_wins(game):
        score_ci = rate_difference_interval(scores)
    win_rate_ci = rate_difference_interval(wins, ceiling)
    figures = name, other, score, score_ci, float(wins.mean()), win_rate_ci
    if own.healed is None or theirs.healed is None:
        return Difference(*figures)
    _, most = HEALED_RANGE
    return Difference(*figures, *with_mean(own.healed - theirs.healed, (-most, most)))


def _cross_play(
    game: Game, names: Sequence[str], order: list[int], played: Played
) -> list[CrossPlay]:
    schedule: Any = tournament_schedule(game, len(names), 0, cross_play=True)
    first = schedule.games_per_deal - len(schedule.pairs)
    games_of = defaultdict(list)
    for number, (one, other) in enumerate(schedule.pairs, first):
        games_of[one, other].append(number)
        if game.players == 2 and one != other and not game.has_opponents:
            games_of[other, one].append(number)  # both ways round are the same team
    cells = []
    for one, other in product(order, order):
        if games := games_of[one, other]:
            own = played.only(games)
            found = Samples.of(game, own, one).summary(game, own.chairs[..., 0].size)
            figures = [getattr(found, each.name) for each in fields(CrossPlay)[2:]]
        else:  # among its own copies, a rival is at par over all the seats
            figures = [0, par := 1 / game.players, (par, par), 0.0, (0.0, 0.0)]
        cells.append(CrossPlay(names[one], names[other], *figures))
    return cells


def _seats(names: Sequence[str], order: list[int], played: Played) -> list[Seat]:
    seats = []
    for seat in range(played.chairs.shape[2]):
        wins, chairs = played.wins[..., seat], played.chairs[..., seat]
        by_agent = {names[place]: float(wins[chairs == place].mean(dtype=float)) for place in order}
        by_deal = wins.mean(axis=1, dtype=float)
        seats.append(Seat(seat, float(by_deal.mean()), share_interval(by_deal), by_agent))
    return seats
