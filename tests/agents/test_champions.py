"""The shipped policies load and play well. Each floor is far enough below the published figure
for a few hundred games to clear it on another processor's rounding."""

import hashlib

import numpy as np
import pytest

from potion_agents import evaluate, load_agent, tournament
from potion_agents.neural.policy import load_policy
from potion_agents.neural.trained import CHAMPIONS
from potion_envs import parks_v0
from potion_envs.catalogue import make_game
from potion_envs.parks.rules.solo import CHALLENGES

EDITIONS = ("zaubertraenke", "classic")


def test_together_they_are_at_most_15_mb_and_none_is_stored_twice():
    weights = [file.read_bytes() for file in CHAMPIONS.rglob("*.safetensors")]
    assert 0 < sum(map(len, weights)) <= 15e6
    assert len(set(weights)) == len(weights)


@pytest.mark.parametrize(
    ("options", "newest", "second"),
    [
        ({"mode": "coop"}, "v3/parks-coop", "v2/parks-coop"),
        ({"challenge": "biome-bias"}, "v3/parks-challenges", "v2/parks-solo"),
        ({"challenge": "mad-scientist"}, "v2/parks-solo", "v2/parks-solo"),
        ({"mode": "draft"}, "v2/parks-draft", "v2/parks-draft"),
    ],
)
def test_each_name_takes_its_own_weights(options, newest, second):
    game = make_game("parks", **options)
    for name, stem in (("champion", newest), ("champion-v3", newest), ("champion-v2", second)):
        taken = load_agent(name, "parks").policy_for(game).network.arrays
        stored = load_policy(CHAMPIONS / f"{stem}.safetensors").network.arrays
        assert np.array_equal(taken["trunk.0.weight"], stored["trunk.0.weight"])
    own, numbered = (load_agent(a, "parks").policy_for(game) for a in ("champion", "champion-v2"))
    assert (own is numbered) == (newest == second)


@pytest.mark.parametrize("players", range(3, 7))
@pytest.mark.parametrize("edition", EDITIONS)
def test_poison_wins_far_above_par(edition, players):
    result = evaluate(
        "champion", "poison", "heuristic", games=240, edition=edition, players=players
    )
    assert result.win_rate > 1.7 / players


@pytest.mark.parametrize("edition", EDITIONS)
def test_poison_leads_the_heuristic_among_weak_players(edition):
    agents = ["champion", "heuristic", "greedy", "random"]
    results = tournament("poison", agents, games=600, edition=edition)
    wins = {entry.agent: entry.win_rate for entry in results.leaderboard}
    assert wins["champion"] > wins["heuristic"] + 0.05


@pytest.mark.long
@pytest.mark.parametrize("players", range(3, 7))
@pytest.mark.parametrize("edition", EDITIONS)
def test_poison_holds_its_own_against_the_last_champion(edition, players):
    options = {"games": 1200, "edition": edition, "players": players}
    assert evaluate("champion", "poison", "champion-v3", **options).win_rate > 0.8 / players


def test_solo_is_masterful():
    assert evaluate("champion", "parks", games=200, mode="solo").score > 45


def test_solo_keeps_up_with_the_heuristic_on_unseen_cards():
    own, theirs = (
        evaluate(agent, "parks", games=150, mode="solo", cards="generated:test").score
        for agent in ("champion", "heuristic")
    )
    assert own > 0.95 * theirs


@pytest.mark.long
@pytest.mark.parametrize("challenge", CHALLENGES)
def test_each_challenge_is_played_for(challenge):
    floor = {"back-to-basics": 0.33, "biome-bias": 0.35, "habitat-hero": 0.85}.get(challenge, 0.45)
    assert evaluate("champion", "parks", games=150, challenge=challenge).win_rate > floor


@pytest.mark.long
@pytest.mark.parametrize("players", range(2, 6))
@pytest.mark.parametrize("mode", ["base", "draft"])
def test_parks_outscores_the_heuristic(mode, players):
    result = evaluate("champion", "parks", "heuristic", games=360, mode=mode, players=players)
    assert result.margin > 0


@pytest.mark.long
@pytest.mark.parametrize("players", range(2, 6))
def test_a_team_of_champions_mostly_wins(players):
    result = evaluate("champion", "parks", "champion", games=120, mode="coop", players=players)
    assert result.win_rate > 0.8


@pytest.mark.long
@pytest.mark.parametrize(("seated", "floor"), [("champion", 0.72), ("heuristic", 0.58)])
def test_two_champions_do_well_on_hard_with_their_like_and_with_a_stranger(seated, floor):
    result = evaluate(seated, "parks", "champion", games=600, mode="coop", cards="hard")
    assert result.win_rate > floor


def share_of_gifts_returned(name):
    """Of those in 200 games for two on `hard`: the same thing, to its giver, on the same day."""
    batch = parks_v0.batch(200, seed=0, mode="coop", players=2, cards="hard")
    batch.reset()
    batch, agent, gifts, returned = batch.copy(), load_agent(name, "parks"), [], 0
    while not batch.over.all():
        actions, days, seats = agent.act(batch), batch.states["day"], batch.seats
        for game in np.flatnonzero(~batch.over):
            verb, *words = batch.moves[actions[game]].split()
            if verb == "give":
                returned += (game, days[game], words[0], 1 - seats[game]) in gifts
                gifts.append((game, days[game], words[0], seats[game]))
        batch.advance(actions)
    return returned / len(gifts)


@pytest.mark.long
def test_few_gifts_are_handed_straight_back():
    assert share_of_gifts_returned("champion") < 0.02
    assert share_of_gifts_returned("champion-v2") > 0.05


@pytest.mark.parametrize(
    ("version", "digest", "poison"),
    [
        ("v1", "fec291c47224a69f97f18d4d", "v1"),
        ("v2", "d2fac9905e840feb5d71d7f7", "v2"),
        ("v3", "8297ad6e3a5f3457ccb023fd", "v2"),
    ],
)
def test_a_numbered_champion_keeps_its_releases_weights(version, digest, poison):
    weights = b"".join(file.read_bytes() for file in sorted((CHAMPIONS / version).iterdir()))
    assert hashlib.sha256(weights).hexdigest().startswith(digest)
    file = CHAMPIONS / poison / "poison-zaubertraenke.safetensors"
    by_name, by_file = (load_agent(a, "poison") for a in (f"champion-{version}", file))
    assert evaluate(by_name, "poison", games=8) == evaluate(by_file, "poison", games=8)
