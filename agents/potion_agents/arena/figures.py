"""One entrant's score, margin, win rate and animals healed, with their intervals."""

from typing import Any, NamedTuple

from potion_agents.arena.contest import Played, scores_are_wins
from potion_agents.arena.intervals import mean_interval, share_interval, with_mean
from potion_agents.reports.tables import Evaluation, Faults, Interval
from potion_envs.engine.structs import Array
from potion_envs.game import Game

HEALED_RANGE = 0, 120  # no card set is larger


class Samples(NamedTuple):
    """An entrant's mean results in each deal, and its faults in all."""

    scores: Array
    wins: Array
    margins: Array
    healed: Array | None
    faults: Faults | None

    @classmethod
    def of(cls, game: Game, played: Played, place: int) -> "Samples":
        """The entrant in this place must have equally many seats in each deal."""
        seats = played.chairs == place
        results = played.scores, played.wins, game.margins(played.scores), played.healed
        means: list[Any] = [
            None if each is None else each[seats].reshape(len(seats), -1).mean(1, float)
            for each in results
        ]
        return cls._make([*means, played.faults.get(place)])

    def summary(self, game: Game, games: int, ceiling: float = 1) -> Evaluation:
        """`ceiling` is the highest win rate that the entrant could have."""
        score, win_rate, margin = (float(each.mean()) for each in self[:3])
        if scores_are_wins(game):
            score_ci = share_interval(self.scores)
        else:
            score_ci = mean_interval(self.scores, game.score_range)
        margin_ci = mean_interval(self.margins, gap_range(game)) if game.has_opponents else score_ci
        win_rate_ci = share_interval(self.wins, ceiling)
        figures = games, score, score_ci, win_rate, win_rate_ci, margin, margin_ci
        count, first = (self.faults.count, self.faults.first) if self.faults else (0, None)
        healed, ci = (None, None) if self.healed is None else with_mean(self.healed, HEALED_RANGE)
        return Evaluation(*figures, healed=healed, healed_ci=ci, faults=count, first_fault=first)


def gap_range(game: Game) -> Interval:
    """The limits of one score less another."""
    lowest, highest = game.score_range
    return lowest - highest, highest - lowest
