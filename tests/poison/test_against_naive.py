"""The engine and the plain implementation play the same games, and must agree at every move."""

from collections import Counter

import pytest

from potion_envs import poison_v0
from tests.naive.poison import NaivePoison, colour_of
from tests.playing import POISON_HOUSE_RULES, POISON_TABLES, over, play_on


def assert_same_position(env, naive):
    view = env.view(env.agent_selection)
    assert view["over"] == naive.over
    assert sorted(view["legal"]) == sorted(naive.legal())
    assert view["turn"] == (None if naive.over else naive.turn)
    assert (view["scores"], view["dealer"]) == (naive.scores, naive.dealer)
    assert set(view["winners"]) == naive.winners
    assert sorted(view["hand"]) == sorted(naive.hands[view["seat"]])
    assert view["hand_sizes"] == [len(hand) for hand in naive.hands]
    assert [cauldron["cards"] for cauldron in view["cauldrons"]] == naive.cauldrons
    captured = [+Counter(pile) for pile in view["captured"]]
    assert captured == [Counter(map(colour_of, pile)) for pile in naive.piles]
    seen = [card for place in (view["hand"], *naive.cauldrons, *naive.piles) for card in place]
    assert sorted(view["unseen"] + seen) == sorted(naive.deck)
    assert (view["plays"], view["limit"]) == (naive.plays, naive.limit)


def compare(seed, style, players, edition, rounds=None, **house_rules):
    env = poison_v0.env(players=players, edition=edition, rounds=rounds, **house_rules)
    env.reset(seed=seed)

    def hands(_):
        return [env.view(seat)["hand"] for seat in range(players)]

    naive = NaivePoison(players, edition, rounds, env.view(None)["dealer"], hands, **house_rules)
    for action in play_on(env, seed, style):
        assert_same_position(env, naive)
        naive.play(env.moves[action])
    assert_same_position(env, naive)
    return naive.winners


@over(POISON_TABLES + POISON_HOUSE_RULES)
@pytest.mark.parametrize("style", ["random", "greedy", "heuristic"])
def test_every_table(options, style):
    compare(options["players"], style, **options)


def test_single_rounds_with_sole_and_shared_wins():
    assert {len(compare(seed, "random", 6, "classic", rounds=1)) for seed in range(20)} >= {1, 2}
