"""How often the intervals cover a known truth. `python -m tests.arena.simulation` prints more."""

import numpy as np

from potion_agents import evaluate
from potion_agents.arena.contest import Played
from potion_agents.arena.intervals import share_interval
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


def fields(field, trials):
    """Strength plus Gumbel noise makes each pair follow the Bradley-Terry model exactly."""
    strengths, players, deals, shared_luck = FIELDS[field]
    strengths, entrants = np.array(strengths, float), len(strengths)
    rng = np.random.default_rng(0)
    for trial in range(trials):
        chairs = Carousel(players, entrants, trial).chairs(range(deals))
        luck = rng.gumbel(size=chairs.shape)
        if shared_luck:
            luck = np.take_along_axis(rng.gumbel(size=(deals, 1, entrants)), chairs, axis=2)
        yield Played(chairs, strengths[chairs] + luck, np.zeros(chairs.shape), [])


def rating_trials(field, trials, replicates=REPLICATES):
    """Whether each interval held the true rating, and its reach over the estimates' own spread."""
    strengths = np.array(FIELDS[field][0], float)
    truth = ELO * (strengths - strengths.mean())
    fits = [
        rate(count_meetings(played, len(strengths)), trial, replicates)
        for trial, played in enumerate(fields(field, trials))
    ]
    ratings, low, high = np.moveaxis(fits, 1, 0)
    return (low <= truth) & (truth <= high), (high - low).mean() / 2 / ratings.std(axis=0).mean()


# How the wins of a deal's four games are drawn, for a mean win rate.
DEALS = {
    "independent games": lambda rng, rate, size: rng.binomial(4, rate, size),
    "luck cancels": lambda rng, rate, size: np.floor(4 * rate + rng.random(size)),
    "luck partly cancels": lambda rng, rate, size: (
        np.floor(2 * rate + rng.random(size)) + rng.binomial(2, rate, size)
    ),
    "shared luck": lambda rng, rate, size: rng.binomial(4, rng.beta(2 * rate, 2 - 2 * rate, size)),
    "one deal in five goes whole": lambda rng, rate, size: np.where(
        rng.random(size) < 0.2, 4 * rng.binomial(1, rate, size), rng.binomial(4, rate, size)
    ),
    "all or nothing": lambda rng, rate, size: 4 * rng.binomial(1, rate, size),
}
EVEN_RATES = (0.4, 0.6)
RATES = (0.002, 0.01, 0.03, 0.1, 0.25, *EVEN_RATES, 0.95, 0.995)


def judged(estimates, intervals, truth):
    """The intervals' coverage, and their mean width over the estimates' real 95% spread."""
    low, high = np.transpose(intervals)
    spread = 2 * 1.96 * np.std(estimates) or np.nan
    return np.mean((low <= truth) & (truth <= high)), np.mean(high - low) / spread


def win_rate_trials(kind, rate, deals, trials):
    samples = DEALS[kind](np.random.default_rng(0), rate, (trials, deals)) / 4
    return judged(samples.mean(axis=1), [share_interval(each) for each in samples], rate)


def head_to_head_trials(field, trials):
    """For the first two entrants of a field."""
    meetings = [count_meetings(played, len(FIELDS[field][0])) for played in fields(field, trials)]
    ahead = np.array([each.ahead.sum(axis=0) for each in meetings])
    first, second, *_ = FIELDS[field][0]
    return judged(
        ahead[:, 0, 1] / (ahead[:, 0, 1] + ahead[:, 1, 0]),
        [each.interval(0, 1) for each in meetings],
        1 / (1 + np.exp(second - first)),
    )


def real_trials(agent, against, trials, games, **options):
    """Poison on a seed a trial. The mean of them all stands for the truth."""
    found = [
        evaluate(agent, "poison", against, games=games, seed=seed, **options)
        for seed in range(trials)
    ]
    rates = [each.win_rate for each in found]
    return judged(rates, [each.win_rate_ci for each in found], np.mean(rates))


if __name__ == "__main__":
    coverage, width = real_trials("heuristic", "greedy", trials=300, games=400)
    print(f"heuristic against greedy: coverage {coverage:.1%}, width {width:.2f}")
    for deals in (30, 100, 1000):
        for kind in DEALS:
            found = {rate: win_rate_trials(kind, rate, deals, 2000) for rate in RATES}
            worst = min(coverage for coverage, _ in found.values())
            widest = max(found[rate][1] for rate in EVEN_RATES)
            print(f"win rate, {deals} deals, {kind}: coverage {worst:.1%}, width {widest:.2f}")
    for field in FIELDS:
        coverage, width = head_to_head_trials(field, trials=1000)
        print(f"head to head, {field}: coverage {coverage:.1%}, width {width:.2f}")
    for field in FIELDS:
        covered, reach = rating_trials(field, trials=300, replicates=99)
        worst = covered.mean(axis=0).min()
        print(f"ratings, {field}: worst coverage {worst:.1%}, at {reach:.1f} deviations")
