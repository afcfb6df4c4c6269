"""The shipped policies load and play well. Each floor is far enough below the published figure
for a few hundred games to clear it on another processor's rounding."""

import hashlib

import pytest

from potion_agents import evaluate, load_agent
from potion_agents.neural.trained import CHAMPIONS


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


@pytest.mark.parametrize("players", range(2, 6))
@pytest.mark.parametrize("mode", ["base", "draft"])
def test_parks_outscores_the_heuristic(mode, players):
    result = evaluate("champion", "parks", "heuristic", games=360, mode=mode, players=players)
    assert result.margin > 0


@pytest.mark.parametrize("players", range(2, 6))
def test_a_team_of_champions_mostly_wins(players):
    result = evaluate("champion", "parks", "champion", games=120, mode="coop", players=players)
    assert result.win_rate > 0.8


def test_champion_v1_is_the_first_releases():
    files = sorted((CHAMPIONS / "v1").iterdir())
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    assert digest.startswith("fec291c47224a69f97f18d4d")
    by_name, by_file = (load_agent(a, "poison") for a in ("champion-v1", files[-1]))
    assert evaluate(by_name, "poison", games=8) == evaluate(by_file, "poison", games=8)
