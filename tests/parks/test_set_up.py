"""Options, the deal, the pass, chosen games, and the course of the days."""

from collections import Counter

import pytest

from potion_envs import parks_v0
from potion_envs.parks.cards.file import load_cards
from potion_envs.parks.state import ABILITIES
from tests.card_sets import FEW, alike_set
from tests.parks.positions import legal, names, own, table
from tests.playing import PARKS_TABLES, known_to, over, play, positions

STANDARD = load_cards("standard")
DECK = [card.name for card in STANDARD.cards]


def dealt(chosen=(), **options):
    env = parks_v0.env(**options)
    env.reset(seed=0, options={"first": 0, "deck": DECK, **dict(chosen)})
    return env


def hands(env):
    return [names(seat["hand"]) for seat in table(env, "seats")]


@pytest.mark.parametrize(
    ("given", "players", "mode"),
    [
        ({}, 3, "base"),
        ({"players": 1}, 1, "solo"),
        ({"mode": "solo"}, 1, "solo"),
        ({"challenge": "biome-bias"}, 1, "solo"),
        ({"mode": "coop"}, 3, "coop"),
    ],
)
def test_default_options(given, players, mode):
    options = parks_v0.env(**given).game.options
    assert (options["players"], options["mode"], options["cards"]) == (players, mode, "standard")


@pytest.mark.parametrize("name", ["standard", "hard"])
def test_the_built_in_sets_have_the_rulebooks_counts(name):
    assert Counter(card.kind for card in load_cards(name).cards) == {"animal": 45, "experiment": 15}


def test_cards_go_to_seat_0_then_to_each_next_seat_then_to_the_field():
    env = dealt({"first": 2})
    assert hands(env) == [DECK[0:3], DECK[3:6], DECK[6:9]]
    assert (names(table(env, "field")), table(env, "deck_size", "turn")) == (DECK[9:12], (48, 2))


def test_the_first_player_and_distinct_abilities_are_random():
    batch = parks_v0.batch(100, seed=0, players=5)
    batch.reset()
    views = [batch.view(index) for index in range(100)]
    abilities = [[seat["ability"] for seat in view["seats"]] for view in views]
    assert {view["first"] for view in views} == set(range(5))
    assert all(sorted(row) == sorted(ABILITIES) for row in abilities)
    assert {row[0] for row in abilities} == set(ABILITIES)


def test_passed_cards_move_left_at_once_into_the_emptied_slots():
    env = dealt()
    play(env, "pass card 2", "pass card 0")
    assert hands(env) == [DECK[0:3], DECK[3:6], DECK[6:9]]
    play(env, "pass card 1")
    assert hands(env) == [[DECK[n] for n in hand] for hand in ([0, 1, 7], [2, 4, 5], [6, 3, 8])]


def test_only_the_passer_knows_which_card_will_pass():
    one, other = dealt(), dealt()
    play(one, "pass card 0")
    play(other, "pass card 2")
    assert [known_to(one, seat) == known_to(other, seat) for seat in range(3)] == [
        False,
        True,
        True,
    ]


def test_solo_begins_with_a_compulsory_swap():
    env = dealt(players=1)
    assert len(legal(env, "swap")) == len(env.view(0)["legal"]) == 9
    play(env, "swap card 0 for field 2")
    assert hands(env) == [[DECK[5], *DECK[1:3]]]
    assert names(table(env, "field")) == [*DECK[3:5], DECK[0]]


def test_the_order_of_the_deck_is_hidden():
    one, other = dealt(), dealt({"deck": DECK[:12] + DECK[:11:-1]})
    assert all(known_to(one, seat) == known_to(other, seat) for seat in range(3))


@over([table for table in PARKS_TABLES if table["mode"] != "coop"])
def test_days_of_three_rolls_with_a_moving_badge_and_no_last_refresh(options):
    env, stages = parks_v0.env(**options), []
    for _ in positions(env, seed=0):
        stage = table(env, "day", "phase", "roll", "first")
        if stage[1] != "pay" and stage not in stages:
            stages.append(stage)
            assert table(env, "turn") == table(env, "first")
    players, first = options["players"], stages[0][3]
    gathering = "draft" if options["mode"] == "draft" else "gather"
    day = [(gathering, 0), (gathering, 1), (gathering, 2), ("heal", 3), ("refresh", 3)]
    days = range(6 if players == 5 else 5)
    assert stages[1:] == [(n, *stage, (first + n) % players) for n in days for stage in day][:-1]


def test_chosen_abilities_and_rolls_and_then_random_ones():
    rolls = [["red", "red", "any", "white"], ["black"] * 4]
    env = dealt({"abilities": ["versatile"], "rolls": rolls}, players=1)
    play(env, "swap card 0 for field 0")
    assert own(env)["ability"] == "versatile"
    for roll in rolls:
        assert table(env, "dice") == roll
        play(env, "done")
    assert all(face in die for face, die in zip(table(env, "dice"), STANDARD.dice, strict=True))


def test_choosing_one_thing_leaves_the_rest_of_the_seeds_game():
    env = parks_v0.env()
    env.reset(seed=3)
    before = table(env, "seats", "field")
    env.reset(seed=3, options={"first": 1})
    assert table(env, "seats", "field") == before


def test_dice_are_fair_and_owe_nothing_to_the_moves():
    def rolls(seed, style):
        env = parks_v0.env(players=1)
        views = (env.view(0) for _ in positions(env, seed, style))
        return {(view["day"], view["roll"]): view["dice"] for view in views if view["dice"]}

    assert rolls(0, "eager") == rolls(0, "random") != rolls(1, "eager")
    batch = parks_v0.batch(1200, seed=0, players=1)
    batch.reset()
    batch.step(batch.random_actions())
    dice = [batch.view(index)["dice"] for index in range(1200)]
    for faces, rolled in zip(STANDARD.dice, zip(*dice, strict=True), strict=True):
        assert all(abs(rolled.count(face) - 200 * faces.count(face)) < 60 for face in faces)


def test_coop_needs_three_animals_a_player():
    cards = alike_set(14, 10, "any", biomes=2)
    assert parks_v0.env(mode="coop", players=4, cards=cards).max_num_agents == 4
    with pytest.raises(ValueError, match="needs 15 animals, but the cards have 14"):
        parks_v0.env(mode="coop", players=5, cards=cards)


@over([table for table in PARKS_TABLES if table["players"] in (1, 3)])
def test_every_card_is_in_exactly_one_place_at_every_move(options):
    env = parks_v0.env(cards=FEW, **options)
    coop, cards = options["mode"] == "coop", FEW["cards"]
    in_play = [each["name"] for each in cards if not coop or each["biome"] or each["points"] == 3]
    for _ in positions(env, seed=0, style="greedy"):
        view, state = env.view(None), env.states[0]
        hidden = [*state["deck"][: state["deck_size"]], *state["remedies"][: state["remedy_count"]]]
        for pile, size in zip(state["deck"].reshape(3, -1), state["pile_sizes"], strict=True):
            hidden += pile[:size].tolist()
        found = [cards[number]["name"] for number in hidden] + names(view["field"])
        for seat in view["seats"]:
            found += names(seat["hand"]) + seat["completed"]
        if coop:
            found += view["coop"]["experiments_used"]
            found += [name for pair in view["coop"]["critical"] for name in names(pair.values())]
        assert sorted(filter(None, found)) == sorted(in_play)
