"""The shipped policies load and play well. Each floor is far enough below the published figure
for a few hundred games to clear it on another processor's rounding."""

import hashlib
from collections import Counter

import pytest

from potion_agents import evaluate, load_agent
from potion_agents.neural.trained import CHAMPIONS
from potion_envs import parks_v0
from potion_envs.parks.rules.solo import CHALLENGES


def test_together_they_are_at_most_15_mb():
    assert 0 < sum(file.stat().st_size for file in CHAMPIONS.rglob("*.safetensors")) <= 15e6


@pytest.mark.parametrize("players", range(3, 7))
@pytest.mark.parametrize("edition", ["zaubertraenke", "classic"])
def test_poison_wins_far_above_par(edition, players):
    result = evaluate(
        "champion", "poison", "heuristic", games=240, edition=edition, players=players
    )
    assert result.win_rate > 1.7 / players


def test_solo_is_masterful():
    assert evaluate("champion", "parks", games=200, mode="solo").score > 45


def test_solo_keeps_up_with_the_heuristic_on_unseen_cards():
    own, theirs = (
        evaluate(agent, "parks", games=150, mode="solo", cards="generated:test").score
        for agent in ("champion", "heuristic")
    )
    assert own > 0.95 * theirs


@pytest.mark.slow
@pytest.mark.parametrize("challenge", CHALLENGES)
def test_each_challenge_is_played_for(challenge):
    floor = {"back-to-basics": 0.15, "biome-bias": 0.08}.get(challenge, 0.45)
    assert evaluate("champion", "parks", games=150, challenge=challenge).win_rate > floor


@pytest.mark.slow
@pytest.mark.parametrize("players", range(2, 6))
@pytest.mark.parametrize("mode", ["base", "draft"])
def test_parks_outscores_the_heuristic(mode, players):
    result = evaluate("champion", "parks", "heuristic", games=360, mode=mode, players=players)
    assert result.margin > 0


@pytest.mark.slow
@pytest.mark.parametrize("players", range(2, 6))
def test_a_team_of_champions_mostly_wins(players):
    result = evaluate("champion", "parks", "champion", games=120, mode="coop", players=players)
    assert result.win_rate > 0.8


@pytest.mark.slow
def test_a_gift_is_not_handed_straight_back():
    for seed in range(10, 30):
        env, agent = parks_v0.env(mode="coop", players=2), load_agent("champion", "parks")
        env.reset(seed=seed)
        gifts = Counter()
        while not (view := env.view(env.agent_selection))["over"]:
            move = agent.choose(view)
            if move.startswith("give"):
                gifts[view["day"], move.split()[1], view["seat"]] += 1
            env.step(env.moves.index(move))
        assert all(min(n, gifts[day, gift, 1 - seat]) < 2 for (day, gift, seat), n in gifts.items())


def test_champion_v1_is_the_first_releases():
    files = sorted((CHAMPIONS / "v1").iterdir())
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    assert digest.startswith("fec291c47224a69f97f18d4d")
    by_name, by_file = (load_agent(a, "poison") for a in ("champion-v1", files[-1]))
    assert evaluate(by_name, "poison", games=8) == evaluate(by_file, "poison", games=8)
