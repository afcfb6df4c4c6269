"""Co-op: visits, gifts, animals that grow worse, and each way that it ends."""

import pytest

from potion_envs import parks_v0
from tests.card_sets import FEW
from tests.parks.positions import card, legal, names, own, potions, seat, table, team, trial
from tests.playing import an_illegal_action, play

FULL = "red red blue blue yellow yellow"
EMPTY = [None] * 3


def urgent(*biomes, **keys):
    flags = [slot < len(biomes) for slot in range(3)]
    return seat(hand=[card(biome=biome) for biome in biomes], urgent=flags, **keys)


def critical(env):
    return [names(pair.values()) for pair in table(env, "coop")["critical"]]


def test_set_up_cuts_three_open_decks_and_the_third_animal_taken_is_urgent():
    deck = [each["name"] for each in FEW["cards"]][::-1]
    animals = [name for name in deck if name.startswith("Animal")]
    env = parks_v0.env(mode="coop", players=2, cards=FEW)
    env.reset(options={"first": 1, "deck": deck})
    assert names(table(env, "field")) == animals[::6]
    assert table(env, "coop")["pile_sizes"] == [5, 5, 4]
    assert env.view(1)["legal"] == ["take field 0", "take field 1", "take field 2"]
    play(env, "take field 2", "take field 0", "take field 2", *["take field 1"] * 3)
    assert names(own(env, 1)["hand"]) == [animals[12], animals[0], animals[13]]
    assert own(env, 0)["urgent"] == own(env, 1)["urgent"] == [False, False, True]
    assert table(env, "phase", "first", "day") == ("gather", 1, 0)
    play(env, *["done"] * 6, "visit biome 0", "visit biome 0", "done", "done")
    remedies = [each["name"] for each in FEW["cards"] if not each["biome"] and each["points"] == 3]
    assert [remedy for _, remedy in critical(env)] == remedies[::-1][:2]


def test_five_players_have_five_days():
    assert table(team(*(seat() for _ in range(5))), "days") == 5


def test_a_player_heals_anyones_animals_of_the_biome_visited_and_gains_the_extract():
    theirs = [card("red"), card("red", "desert", extract=True), card("blue", "desert")]
    env = team(
        seat("red", [card("red"), card("red", "desert")]),
        seat(),
        seat("blue", theirs),
        phase="visit",
    )
    assert legal(env, "visit") == {"biome 0", "biome 1", "biome 2"}
    play(env, "visit biome 1")
    assert env.view(1)["seats"][0]["visiting"] == 1
    play(env, "visit biome 0", "visit biome 0")
    assert legal(env, "complete") == {"card 1", "card 1 of +2"}
    play(env, "complete card 1 of +2")
    assert (own(env)["extracts"], own(env, 2)["extracts"], own(env, 2)["hand"][1]) == (1, 0, None)
    assert table(env, "scores") == [0, 0, 0]


def test_an_ability_helps_only_the_player_who_heals():
    env = team(seat("green", [card("red")], ability="efficiency"), seat("green", [card("red")]))
    play(env, "efficiency red")
    assert legal(env, "complete") == {"card 0", "card 0 of +1"}
    play(env, "done")
    assert not legal(env, "complete")


def test_gifts_go_to_players_in_the_same_biome():
    env = team(seat("red", extracts=1), seat(visiting=1), seat())
    assert legal(env, "give") == {"red to +2", "extract to +2"}
    play(env, "give red to +2", "give extract to +2")
    assert (potions(env, 2), own(env, 2)["extracts"], legal(env, "give")) == ("red", 1, set())


def test_a_gift_to_a_full_inventory_is_a_swap_and_counts_once():
    env = team(seat("black"), seat(FULL))
    play(env, "give black to +1")
    assert env.view(0)["legal"] == ["take red", "take blue", "take yellow"]
    play(env, "take blue")
    assert (potions(env), potions(env, 1)) == ("blue", "red red blue yellow yellow black")
    assert (own(env)["gifts"], own(env, 1)["gifts"]) == (1, 0)


def test_six_gifts_a_giver_a_day():
    env = team(seat(FULL, extracts=1), seat())
    play(env, *(f"give {colour} to +1" for colour in FULL.split()))
    assert not legal(env, "give")
    play(env, "done", "give red to +1", "done")
    assert (table(env, "turn"), legal(env, "give")) == (0, set())
    play(env, "done")
    assert own(env)["gifts"] == 0


def test_the_turn_goes_clockwise_to_whoever_has_had_none_since_a_gift():
    env = team(seat(), seat(), seat("red"), seat())
    play(env, "done", "done", "give red to +3")
    for turn in (2, 3, 1):
        assert table(env, "turn", "day") == (turn, 3)
        play(env, "done")
    assert table(env, "day") == 4


def test_urgent_animals_turn_critical_from_the_first_player_and_sick_ones_urgent():
    seats = urgent("forest"), urgent("desert", "wetland")
    order = names([*seats[1]["hand"][:2], seats[0]["hand"][0]])
    env = team(*seats, first=1, turn=1, biomes=4)
    play(env, "done", "done")
    assert [name for name, _ in critical(env)] == order
    assert len({remedy for _, remedy in critical(env)} - {None}) == 3
    assert own(env, 1)["hand"][:2] == [None, None]
    play(env, *["take field 0"] * 3)
    assert [own(env, n)["urgent"] for n in (0, 1)] == [[False, True, True], [False, False, True]]


def test_a_rescue_pays_the_experiment_from_any_biome_and_gains_the_extract():
    pairs = [
        (card("red", "desert", extract=True), trial("blue")),
        (card("red", "wetland"), trial()),
    ]
    env = team(seat("red blue"), seat(), critical=pairs)
    assert legal(env, "rescue") == {"0"}
    play(env, "rescue 0")
    assert (potions(env), own(env)["extracts"], critical(env)) == ("red", 1, [names(pairs[1])])
    coop = table(env, "coop")
    assert (coop["experiments_used"], coop["experiments_left"]) == ([pairs[0][1]["name"]], 3)


def test_refreshing_takes_from_the_decks_and_asks_nobody_who_can_take_nothing():
    env = team(
        seat(), seat(hand=[None, None]), seat(hand=[None]), deck=0, field=[None, card(), None]
    )
    play(env, "done", "done", "done")
    assert env.view(1)["legal"] == ["take field 1"]
    play(env, "take field 1")
    assert table(env, "phase", "day", "first", "field") == ("gather", 4, 1, EMPTY)


@pytest.mark.parametrize(
    ("biomes", "keys", "loss"),
    [
        (["desert", "desert"], {}, "two-in-one-biome"),
        (["desert"], {"critical": [(card(biome="desert"), trial())]}, "two-in-one-biome"),
        (["forest", "desert", "wetland"], {}, "one-in-every-biome"),
        (["forest", "desert"], {"remedies": [trial(), trial(points=2)]}, "no-experiment"),
        (["forest"], {"day": 4}, "critical-at-end"),
        ([], {"day": 4, "critical": [(card(), trial())]}, "critical-at-end"),
    ],
)
def test_losses(biomes, keys, loss):
    env = team(urgent(*biomes), seat(), **keys)
    play(env, "done", "done")
    info = env.infos["player_1"]
    assert (info["loss"], info["scores"], info["winners"]) == (loss, [0, 0], [])


def test_critical_animals_of_some_biomes_lose_nothing_before_the_last_day():
    env = team(urgent("forest", "desert"), seat())
    play(env, "done", "done")
    assert table(env, "over", "phase") == (False, "refresh")


def test_the_team_wins_after_five_days_with_nothing_critical():
    env = team(seat(), seat(), day=4)
    play(env, "done", "done")
    assert (env.infos["player_0"]["loss"], table(env, "winners")) == (None, [0, 1])
    assert list(env.rewards.values()) == [1, 1]


@pytest.mark.parametrize(
    "moves", [("complete card 0", "rescue 0"), ("rescue 0", "complete card 0")]
)
def test_the_team_wins_at_once_when_the_last_animal_is_healed(moves):
    seats = seat("red blue", [card("red"), None, None]), seat(hand=EMPTY)
    env = team(*seats, deck=0, field=EMPTY, critical=[(card(biome="desert"), trial("blue"))])
    animals = [each for each in env.game.options["cards"]["cards"] if each["biome"]]
    play(env, *moves)
    assert table(env, "winners", "day") == ([0, 1], 3)
    assert env.infos["player_1"]["healed"] == len(animals)


def test_a_forfeit_loses_for_the_whole_team():
    env = team(seat(), seat(), on_illegal="forfeit")
    env.step(an_illegal_action(env))
    assert (env.infos["player_1"]["loss"], table(env, "winners")) == ("forfeit", [])
    assert list(env.rewards.values()) == [-1, 0]
