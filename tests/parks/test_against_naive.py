"""The engine and the plain implementation play the same games, and must agree at every move."""

import pytest

from potion_envs import parks_v0
from potion_envs.parks.cards.as_json import cards_to_json
from potion_envs.parks.cards.file import load_cards
from potion_envs.parks.rules.solo import CHALLENGES
from tests.card_sets import CHEAP, FEW, FIVE_BIOMES, TWO_BIOMES, alike_set, drawn_set
from tests.naive.parks import NaiveParks
from tests.parks.positions import names
from tests.playing import PARKS_HOUSE_RULES, PARKS_TABLES, over, play_on


def naive_twin(env, days=None, inventory=6, abilities=True, **_):
    start, options = env.view(None), env.game.options
    cards = options["cards"]
    cards = (cards_to_json(load_cards(cards)) if isinstance(cards, str) else cards)["cards"]
    return NaiveParks(
        options["players"],
        options["mode"],
        cards,
        start["first"],
        [seat["ability"] if abilities else None for seat in start["seats"]],
        [cards[number]["name"] for number in env.states["order"][0, : len(cards)]],
        lambda _: env.view(None)["dice"] or env.view(None)["pot"],
        options["challenge"],
        days=days,
        inventory=inventory,
    )


def assert_same_position(env, naive):
    view = env.view(env.agent_selection)
    assert view["over"] == naive.over
    assert set(view["legal"]) == naive.legal()
    assert len(view["legal"]) == len(set(view["legal"]))
    assert view["turn"] == (None if naive.over else naive.turn)
    assert (view["day"] + 1, view["first"]) == (naive.day, naive.first)
    assert env.states["scores"][0, : naive.players].tolist() == naive.scores
    assert names(view["field"]) == naive.field
    for number, seat in enumerate(view["seats"]):
        assert names(seat["hand"]) == naive.hand(number)
        if view["phase"] != "gather" or number == view["seat"]:
            assert sorted(seat["potions"]) == naive.inventory(number)
            assert seat["extracts"] == naive.extracts(number)
            assert seat["ability_used"] == naive.seats[number].ability_used
    if view["coop"]:
        critical = [names(entry.values()) for entry in view["coop"]["critical"]]
        assert critical == [names(entry) for entry in naive.critical]
    else:
        assert view["deck_size"] == len(naive.deck)
        assert view["under_deck"] == naive.deck[len(naive.deck) - len(view["under_deck"]) :]
    return view


def compare(seed, style, **options):
    """Play one game in both, and say how it ended."""
    env = parks_v0.env(**options)
    env.reset(seed=seed)
    naive = naive_twin(env, **options)
    for action in play_on(env, seed, style):
        assert_same_position(env, naive)
        naive.play(env.moves[action])
    view = assert_same_position(env, naive)
    assert set(view["winners"]) == naive.winners
    for seat, info in enumerate(env.infos.values()):
        assert info["scores"] == naive.scores
        if view["coop"]:
            assert info["loss"] == naive.loss
            return naive.loss or ("five days" if naive.unhealed else "all healed")
        assert info["parts"] == naive.parts(seat)
        if view["solo"]:
            assert (info["rank"], set(info["challenges"])) == (naive.rank, naive.challenges)
    return "last day" if view["phase"] == "heal" else "out of cards"


@pytest.mark.slow
@over(PARKS_TABLES)
@pytest.mark.parametrize(
    ("style", "cards"),
    [("random", "standard"), ("greedy", "hard"), ("heuristic", "standard"), ("eager", CHEAP)],
    ids=["random", "greedy", "heuristic", "cheap-cards"],
)
def test_every_table(options, style, cards):
    compare(options["players"], style, cards=cards, **options)


@pytest.mark.slow
@over(PARKS_HOUSE_RULES)
@pytest.mark.parametrize(
    ("style", "cards"),
    [("heuristic", "standard"), ("eager", CHEAP)],
    ids=["heuristic", "cheap-cards"],
)
def test_house_rules(options, style, cards):
    compare(options["players"], style, cards=cards, **options)


@pytest.mark.parametrize("mode", ["base", "draft"])
def test_games_that_run_out_of_cards(mode):
    endings = {
        compare(players, "eager", players=players, mode=mode, cards=FEW) for players in (3, 5)
    }
    assert endings == {"out of cards"}


@pytest.mark.parametrize("challenge", CHALLENGES)
def test_each_challenge(challenge):
    compare(CHALLENGES.index(challenge), "eager", cards=CHEAP, challenge=challenge)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "cards"),
    [
        ("two-in-one-biome", CHEAP),
        ("one-in-every-biome", TWO_BIOMES),
        ("no-experiment", FIVE_BIOMES),
        (
            "critical-at-end",
            drawn_set(4, animals=30, experiments=20, biomes=2, sizes=(1,), points=(3,)),
        ),
        ("five days", alike_set(60, 0, "any", biomes=1)),
        ("all healed", alike_set(12, 12, "any", biomes=1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_coop_ending(ending, cards):
    endings = (compare(seed, "eager", players=2, mode="coop", cards=cards) for seed in range(40))
    assert ending in endings
