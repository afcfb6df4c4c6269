"""The champions' results: python -m benchmarks.strength [SECTION...]

The seed and the test range of cards have played no part in training, nor in choosing a champion.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from potion_agents import evaluate, load_agent
from potion_agents.arena.contest import dealt
from potion_agents.levels import LEVELS
from potion_agents.reports.console import plus_minus, with_interval
from potion_envs.catalogue import make_game
from potion_envs.parks.rules.solo import CHALLENGES

SEED = 2026
GAMES = 3000
HEADLINE_GAMES = 8000
FEWER_GAMES = 1200
UNSEEN = "generated:test"
SINGLE_SETS, GAMES_A_SET = 60, 200
GIFT_DEALS = np.arange(2000)
EDITIONS = ("zaubertraenke", "classic")


class Match(NamedTuple):
    game: str
    agent: str
    against: str
    options: dict[str, Any]
    games: int = GAMES

    def play(self) -> Any:
        game, agent, against, options, games = self
        return evaluate(agent, game, against, games=games, seed=SEED, **options)


def poison() -> Iterator[Match]:
    for against, edition, players in product(("champion-v3", "heuristic"), EDITIONS, range(3, 7)):
        yield Match("poison", "champion", against, {"edition": edition, "players": players})


def solo() -> Iterator[Match]:
    for cards, agent in product(("standard", UNSEEN), ("champion", "champion-v1", "heuristic")):
        yield Match("parks", agent, agent, {"mode": "solo", "cards": cards})


def challenges() -> Iterator[Match]:
    for challenge, cards in product(CHALLENGES, ("standard", UNSEEN)):
        for agent in ("champion", "heuristic"):
            yield Match("parks", agent, agent, {"challenge": challenge, "cards": cards}, 1000)


def rivals() -> Iterator[Match]:
    for mode, cards, players in product(("base", "draft"), ("standard", UNSEEN), range(2, 6)):
        options = {"mode": mode, "cards": cards, "players": players}
        is_headline = (cards, players) == ("standard", 3)
        games = HEADLINE_GAMES if is_headline else _games_for(players)
        yield Match("parks", "champion", "heuristic", options, games)


def coop() -> Iterator[Match]:
    for cards, players in product(("standard", "hard", UNSEEN), range(2, 6)):
        options = {"mode": "coop", "cards": cards, "players": players}
        for agent in ("champion", "heuristic"):
            yield Match("parks", agent, agent, options, _games_for(players))
        if cards == "hard":
            yield Match("parks", "heuristic", "champion", options, _games_for(players))


def levels() -> Iterator[Match]:
    sizes = product(EDITIONS, (3, 4, 6))
    tables = [("poison", {"edition": edition, "players": size}) for edition, size in sizes]
    sizes = product(("base", "draft"), (2, 3, 5))
    tables += [("parks", {"mode": mode, "players": size}) for mode, size in sizes]
    for (game, options), (lower, upper) in product(tables, pairwise((*LEVELS, "champion"))):
        yield Match(game, upper, lower, options, FEWER_GAMES // 2)
    for mode, level in product(("solo", "coop"), LEVELS):
        yield Match("parks", level, level, {"mode": mode}, FEWER_GAMES)


def _games_for(players: int) -> int:
    return GAMES if players == 3 else FEWER_GAMES


def print_matches(matches: Iterator[Match]) -> None:
    for match in matches:
        result = match.play()
        wins = with_interval(result.win_rate, result.win_rate_ci, ".1%")
        score = plus_minus(result.score, result.score_ci, ".2f")
        names = *match.options.values(), match.agent, match.against
        print(*names, result.games, wins, score, sep=" | ", flush=True)


def print_single_sets() -> None:
    """The champion's solo score as a share of `heuristic`'s, on each of the first test sets."""
    shares = {}
    for number in range(SINGLE_SETS):
        options = {"mode": "solo", "cards": f"generated:{number}"}
        own, theirs = (
            Match("parks", agent, agent, options, GAMES_A_SET).play().score
            for agent in ("champion", "heuristic")
        )
        shares[options["cards"]] = own / theirs
    print(f"median {np.median(list(shares.values())):.1%}; of {SINGLE_SETS} sets, the lowest:")
    for cards in sorted(shares, key=shares.__getitem__)[:10]:
        print(f"{cards} | {shares[cards]:.1%}")


def print_gifts() -> None:
    """How many gifts were made on `hard`, and how many went back to their giver on the same day."""
    for players, name in product(range(2, 6), ("champion", "champion-v2")):
        game = make_game("parks", mode="coop", players=players, cards="hard")
        batch, agent = dealt(game, SEED, GIFT_DEALS), load_agent(name, "parks")
        given = Counter[tuple[int, int, str, int, int]]()
        while not batch.over.all():
            actions, states = agent.act(batch), batch.states
            for row in np.flatnonzero(~batch.over):
                if (words := batch.moves[actions[row]].split())[0] == "give":
                    giver = states["turn"][row]
                    receiver = (giver + int(words[-1])) % players
                    given[row, states["day"][row], words[1], giver, receiver] += 1
            batch.advance(actions)
        returned = sum(min(n, given[*key[:3], key[4], key[3]]) for key, n in given.items()) // 2
        print(players, name, len(GIFT_DEALS), given.total(), f"returned {returned}", sep=" | ")


if __name__ == "__main__":
    matches = {each.__name__: each for each in (poison, solo, challenges, rivals, coop, levels)}
    others = {"sets": print_single_sets, "gifts": print_gifts}
    for name in sys.argv[1:] or (*matches, *others):
        others[name]() if name in others else print_matches(matches[name]())
