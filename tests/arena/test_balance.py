import json
from pathlib import Path

import numpy as np
import pytest

from potion_agents.studies.balance.effects import Factor, estimate
from potion_agents.studies.balance.measure import card_balance
from tests.card_sets import BIOMES, ICON_DICE, animal

EQUAL = [animal(f"Animal {n}", "red green any", BIOMES[n % 3], 3) for n in range(45)]
SAMPLE = Path(__file__).parents[1] / "samples" / "balance-v2.json"


def measured(cards, **options):
    return card_balance({"cards": cards, "dice": ICON_DICE}, **options)


def test_a_planted_card_is_the_only_outlier():
    found = measured([*EQUAL, animal("Dragon", "any", points=15)], games=300)
    assert [line.name for line in found.cards if line.outlier] == ["Dragon"]
    assert found.cards[0].effect_ci[0] > 8
    assert found.cards[0].win_effect_ci[0] > 0.3
    assert [line.name for line in found.turn_order] == ["first", "second", "third"]
    data, sample = json.loads(found.to_json()), json.loads(SAMPLE.read_text())
    assert (data.keys(), data["cards"][0].keys()) == (sample.keys(), sample["cards"][0].keys())


def test_equal_cards_have_no_outlier():
    found = measured(EQUAL, games=1000, mode="solo")
    assert not any(line.outlier for line in found.cards)
    assert np.mean([line.effect_ci[0] < 0 < line.effect_ci[1] for line in found.cards]) > 0.85
    assert (len(found.abilities), found.turn_order) == (5, [])


def test_the_intervals_cover_known_effects_one_by_one_and_all_at_once():
    rng, cards, games, trials = np.random.default_rng(0), 24, 200, 200
    worth, places = rng.normal(size=cards), np.array([1.0, 0, -1])
    misses = np.empty((2, trials, cards + 3), bool)
    for trial in range(trials):
        hands = rng.random((games, cards)).argsort()[:, :9].reshape(games, 3, 3)
        order = rng.random((games, 3)).argsort()
        luck = 3 * rng.normal(size=(games, 1)) + rng.normal(size=(games, 3))  # mostly shared
        factors = [Factor(range(cards), hands), Factor(range(3), order[..., None])]
        found = estimate(factors, worth[hands].sum(axis=2) + places[order] + luck)
        off = abs(np.concatenate([each.means for each in found]) - [*worth - worth.mean(), *places])
        for kind, comparisons in enumerate((1, cards + 3)):
            misses[kind, trial] = off > np.concatenate(
                [each.half_width(comparisons) for each in found]
            )
    assert 0.03 < misses[0, :, :cards].mean() < 0.07
    assert 0.02 < misses[0, :, cards:].mean() < 0.08
    assert misses[1].any(axis=1).mean() < 0.09


def test_an_effect_of_the_detectable_size_is_found_in_four_runs_of_five():
    rng, cards, games, found = np.random.default_rng(0), 24, 200, []
    for _ in range(200):
        hands = rng.random((games, cards)).argsort()[:, :9].reshape(games, 3, 3)
        (effects,) = estimate([Factor(range(cards), hands)], rng.normal(size=(games, 3)))
        found.append(effects.means + effects.detectable(cards) > effects.half_width(cards))
    assert 0.76 < np.mean(found) < 0.84


def test_a_short_run_says_what_it_could_have_found(capsys):
    short, long = (card_balance(agent="greedy", games=games) for games in (100, 1600))
    short.print()
    said = capsys.readouterr().out
    assert "none found" in said
    assert f"{short.detectable['cards']:.1f} for cards" in said
    beyond = [each.detectable["cards"] - each.tolerance for each in (short, long)]
    assert 3 < beyond[0] / beyond[1] < 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "coop"}, "co-op deals no hands"),
        ({"games": 20}, "too few"),
        ({"cards": "generated:test"}, "generated:"),
    ],
)
def test_what_cannot_be_measured_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        card_balance(**options)
