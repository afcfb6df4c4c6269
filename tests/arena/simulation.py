"""How often the intervals cover a known truth. `python -m tests.arena.simulation` prints more."""

import numpy as np

from potion_agents.arena.contest import Played
from potion_agents.arena.meetings import count_meetings
from potion_agents.arena.ratings import ELO, REPLICATES, rate
from potion_agents.arena.schedule import Carousel

# Log-strengths, players, deals, and whether an entrant's luck is the same in all of a deal's games.
FIELDS = {
    "even": ((0, 0, 0), 4, 50, True),
    "even, few deals": ((0, 0), 2, 20, False),
    "close, pooled deals": ((0, 0.3), 2, 2000, True),
    "lopsided": ((0, 5), 4, 100, True),
    "a lopsided ladder": ((0, 4, 8), 4, 50, False),
    "more agents than seats": ((0, 1, 2, 3, 7), 3, 30, False),
}


def rating_trials(field, trials, replicates=REPLICATES):
    """Whether each interval held the true rating, and its reach over the estimates' own spread.

    Strength plus Gumbel noise makes each pair follow the Bradley-Terry model exactly.
    """
    strengths, players, deals, shared_luck = FIELDS[field]
    strengths, entrants = np.array(strengths, float), len(strengths)
    truth = ELO * (strengths - strengths.mean())
    rng = np.random.default_rng(0)
    fits = []
    for trial in range(trials):
        chairs = Carousel(players, entrants, trial).chairs(range(deals))
        luck = rng.gumbel(size=chairs.shape)
        if shared_luck:
            luck = np.take_along_axis(rng.gumbel(size=(deals, 1, entrants)), chairs, axis=2)
        played = Played(chairs, strengths[chairs] + luck, np.zeros(chairs.shape), [])
        fits.append(rate(count_meetings(played, entrants), trial, replicates))
    ratings, low, high = np.moveaxis(fits, 1, 0)
    return (low <= truth) & (truth <= high), (high - low).mean() / 2 / ratings.std(axis=0).mean()


if __name__ == "__main__":
    for field in FIELDS:
        covered, reach = rating_trials(field, trials=300, replicates=99)
        worst = covered.mean(axis=0).min()
        print(f"{field}: the worst agent's coverage is {worst:.1%}, at {reach:.1f} deviations")
