"""Each rule of Poison, and the rulebook's example."""

from collections import Counter

import pytest

from potion_envs import poison_v0
from tests.naive.poison import colour_of, full_deck
from tests.playing import known_to, play, positions

SUITS = ("red", "blue", "yellow", "poison")
either_edition = pytest.mark.parametrize("edition", ["zaubertraenke", "classic"])


def cards(text):
    return text.split(", ") if text else []


def dealt(*hands, edition="zaubertraenke", reverse=False):
    """Five hands of ten that hold these cards, with seat 0 to play."""
    hands = [cards(hand) for hand in (*hands, *[""] * 5)[:5]]
    rest = Counter(full_deck(edition)) - Counter(card for hand in hands for card in hand)
    rest = sorted(rest.elements(), reverse=reverse)
    hands = [hand + [rest.pop() for _ in range(10 - len(hand))] for hand in hands]
    env = poison_v0.env(players=5, edition=edition)
    env.reset(seed=0, options={"dealer": 4, "hands": hands})
    return env


def played(*moves, edition="zaubertraenke", then=""):
    """A game after these moves, in which the next seat holds the cards of `then`."""
    held = [move.partition(" in ")[0] for move in moves] + [then]
    hands = [", ".join(filter(None, held[seat::5])) for seat in range(5)]
    env = dealt(*hands, edition=edition)
    play(env, *moves)
    return env


def places(env, card):
    legal = env.view(env.agent_selection)["legal"]
    return [place for place in range(3) if f"{card} in {place}" in legal]


def cauldron(env, place):
    return tuple(env.view(None)["cauldrons"][place].values())


def captured(env):
    return [dict(+Counter(pile)) for pile in env.view(None)["captured"]]


@pytest.mark.parametrize(
    ("edition", "values"),
    [("zaubertraenke", "11223344556677"), ("classic", "11122244555777")],
)
def test_the_deck(edition, values):
    env = poison_v0.env(edition=edition)
    env.reset()
    coloured = [f"{colour} {value}" for colour in SUITS[:3] for value in values]
    assert env.view(None)["unseen"] == coloured + ["poison"] * 8


@pytest.mark.parametrize(
    ("edition", "sizes"),
    [
        ("zaubertraenke", [17, 17, 16]),
        ("classic", [13, 13, 12]),
        ("classic", [13, 13, 12, 12]),
        ("zaubertraenke", [10] * 5),
        ("zaubertraenke", [9, 9, 8, 8, 8, 8]),
    ],
)
def test_the_longer_hands_are_at_the_dealers_left_and_play_first(edition, sizes):
    env = poison_v0.env(players=len(sizes), edition=edition)
    env.reset(options={"dealer": 0})
    assert (env.view(0)["hand_sizes"], env.agent_selection) == (sizes[-1:] + sizes[:-1], "player_1")


def test_the_first_dealer_and_the_hands_are_random():
    batch = poison_v0.batch(400, seed=0, players=5)
    batch.reset()
    views = [batch.view(index, 0) for index in range(400)]
    assert all(50 < times < 110 for times in Counter(view["dealer"] for view in views).values())
    held = Counter(card for view in views for card in view["hand"])
    for card, copies in Counter(full_deck("zaubertraenke")).items():
        assert held[card] == pytest.approx(80 * copies, rel=0.3)


@pytest.mark.parametrize(("players", "rounds", "length"), [(3, None, 3), (6, None, 6), (4, 7, 7)])
def test_a_match_is_a_round_a_player_with_the_deal_moving_left(players, rounds, length):
    env = poison_v0.env(players=players, rounds=rounds)
    views = [env.view(None) for _ in positions(env, seed=0)]
    first = views[0]["dealer"]
    assert len(views) == 50 * length
    for number, view in enumerate(views):
        done, move = divmod(number, 50)
        assert (view["round"], view["dealer"]) == (done, (first + done) % players)
        assert view["turn"] == (view["dealer"] + 1 + move) % players
        assert view["scores"] == views[50 * done]["scores"]
        assert move or not any(each["cards"] for each in view["cauldrons"])


def test_later_deals_owe_nothing_to_the_play():
    def first_hands(style):
        env = poison_v0.env()
        return [env.view(0)["hand"] for n, _ in enumerate(positions(env, 0, style)) if n % 50 == 0]

    hands = first_hands("random")
    assert hands == first_hands("greedy")
    assert len(set(map(tuple, hands))) == 4


def test_each_colour_has_its_own_cauldron():
    env = dealt("red 1, blue 1, yellow 1")
    assert [places(env, f"{colour} 1") for colour in SUITS[:3]] == [[0], [1], [2]]


@either_edition
def test_poison_goes_anywhere_and_counts_four(edition):
    env = played("red 5 in 0", edition=edition, then="poison")
    assert places(env, "poison") == [0, 1, 2]
    play(env, "poison in 0")
    assert cauldron(env, 0) == ("red", 9, ["red 5", "poison"])


@either_edition
def test_thirteen_is_safe_and_fourteen_captures_all_but_the_card_played(edition):
    env = played("red 7 in 0", "poison in 0", "red 2 in 0", edition=edition, then="red 1")
    assert (cauldron(env, 0)[1], captured(env)) == (13, [{}] * 5)
    play(env, "red 1 in 0")
    assert cauldron(env, 0) == ("red", 1, ["red 1"])
    assert captured(env) == [{}, {}, {}, {"red": 2, "poison": 1}, {}]
    assert env.view(None)["scores"] == [0] * 5


def test_in_the_classic_edition_the_first_coloured_card_sets_the_colour():
    env = played("poison in 0", "red 1 in 2", edition="classic", then="red 2, blue 2")
    assert (places(env, "red 2"), places(env, "blue 2")) == ([2], [0, 1])
    play(env, "blue 2 in 0")
    assert cauldron(env, 0) == ("blue", 6, ["poison", "blue 2"])


@pytest.mark.parametrize(
    ("edition", "colour", "open_to_blue"),
    [("zaubertraenke", "red", [1]), ("classic", None, [0, 1, 2])],
)
def test_a_cauldron_that_poison_overflows(edition, colour, open_to_blue):
    env = played("red 7 in 0", "red 5 in 0", "poison in 0", edition=edition, then="blue 1")
    assert (cauldron(env, 0), places(env, "blue 1")) == ((colour, 4, ["poison"]), open_to_blue)


def test_other_hands_are_hidden():
    mine = "red 1, red 1, red 2, red 2, red 3, red 3, red 4, red 4, red 5, red 5"
    one, other = dealt(mine), dealt(mine, reverse=True)
    assert known_to(one, 0) == known_to(other, 0)
    assert known_to(one, 1)["observation"] != known_to(other, 1)["observation"]


def test_chosen_hands_tell_who_dealt_them():
    deck = full_deck("zaubertraenke")
    hands = [deck[:12], deck[12:24], deck[24:37], deck[37:]]
    env = poison_v0.env()
    for seed in range(4):
        env.reset(seed=seed, options={"hands": hands})
        assert (env.view(0)["dealer"], [env.view(seat)["hand"] for seat in range(4)]) == (1, hands)


def last_move(piles, scores=(0, 0, 0, 0)):
    """Play the match's last card, after these captures. Return the rewards and the winners.

    One yellow card and one poison card end in a cauldron, and the last seat has captured the rest.
    """
    piles = [dict(zip(SUITS, pile, strict=True)) for pile in piles]
    rest = Counter(map(colour_of, full_deck("zaubertraenke"))) - Counter(["yellow", "poison"])
    piles.append({suit: rest[suit] - sum(pile[suit] for pile in piles) for suit in SUITS})
    view = {"game": "potions/poison-v0", "options": {"players": 4}, "seat": 1, "turn": 1}
    view |= {"round": 3, "dealer": 3, "scores": scores, "captured": piles, "unseen": []}
    view |= {"hand": ["yellow 1"], "hand_sizes": [0, 1, 0, 0]}
    view["cauldrons"] = [{"cards": []}, {"cards": []}, {"cards": ["poison"]}]
    env = poison_v0.from_view(view)
    play(env, "yellow 1 in 2")
    return list(env.rewards.values()), env.infos["player_0"]["winners"]


def test_the_rulebooks_example_of_five_blue_and_two_poison_cards():
    assert last_move([(0, 5, 0, 2), (0, 3, 0, 0), (0, 3, 0, 0)])[0][:3] == [-4, -3, -3]


def test_a_tie_for_the_most_gives_no_immunity():
    assert last_move([(6, 0, 0, 0), (6, 0, 0, 0), (2, 0, 0, 0)])[0][:3] == [-6, -6, -2]


def test_immunity_can_cover_every_colour_but_never_poison_and_cauldrons_score_nothing():
    assert last_move([(0, 0, 0, 0)] * 3)[0] == [0, 0, 0, -14]


def test_the_fewest_points_over_the_match_win_and_equal_totals_share():
    piles = [(1, 0, 0, 0), (2, 0, 0, 0), (3, 0, 0, 0)]
    assert last_move(piles, [-9, -7, -9, 0])[1] == [1]
    assert last_move(piles, [-8, -7, -9, 0])[1] == [0, 1]
