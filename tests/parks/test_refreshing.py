"""The four ways to refresh, and the early end."""

from tests.parks.positions import card, legal, names, own, position, seat, table
from tests.playing import play


def refreshing(*seats, **keys):
    return position(*seats, phase="refresh", **keys)


def test_field_cards_and_draws_fill_the_lowest_slot_and_the_field_refills_at_once():
    env = refreshing(seat(hand=[None, card(), None]), seat())
    field = table(env, "field")
    play(env, "take field 1")
    assert own(env)["hand"][::2] == [field[1], None]
    assert table(env, "field")[::2] == field[::2]
    assert table(env, "field")[1] not in (None, field[1])
    assert not legal(env, "done")
    play(env, "draw")
    assert (None in own(env)["hand"], table(env, "deck_size")) == (False, 19)
    assert env.view(0)["legal"] == ["done", "replace card 1"]


def test_each_held_over_card_can_be_replaced_once_even_in_a_full_hand():
    env = refreshing(seat(), seat())
    hand = names(own(env)["hand"])
    play(env, "replace card 2", "replace card 0")
    assert legal(env, "replace") == {"card 1"}
    assert not {hand[0], hand[2]} & set(names(own(env)["hand"]))
    assert env.view(1)["under_deck"] == [hand[2], hand[0]]


def test_cleared_cards_go_under_the_deck_in_slot_order_and_come_round_again():
    env = refreshing(seat(), seat(), deck=1)
    field = names(table(env, "field"))
    play(env, "clear field")
    assert (names(table(env, "field"))[1:], table(env, "under_deck")) == (field[:2], field[2:])
    assert env.layout.unpack(env.observe("player_1")["observation"])["next_card"].any()
    play(env, "replace card 0")
    assert own(env)["hand"][0]["name"] == field[2]


def test_only_the_first_players_first_move_clears_the_field():
    for move in ("clear field", "replace card 0", "done"):
        env = position(seat(), seat())
        play(env, "done", "done", move)
        assert (table(env, "phase"), legal(env, "clear")) == ("refresh", set())


def test_an_empty_deck_leaves_only_the_field():
    env = refreshing(seat(hand=[None, None]), seat(), deck=0)
    assert env.view(0)["legal"] == ["take field 0", "take field 1", "take field 2"]
    play(env, "take field 1")
    assert legal(env, "take") == {"field 0", "field 2"}


def test_the_game_goes_on_if_the_last_card_fills_the_last_hand():
    env = refreshing(seat(hand=[None] * 3), seat(), deck=0)
    play(env, "take field 0", "take field 1", "take field 2", "done", "done")
    assert table(env, "over", "day") == (False, 4)


def test_faq_the_game_ends_at_once_when_a_player_needs_a_card_and_there_is_none():
    env = refreshing(seat(hand=[None] * 3), seat("red", [None]), deck=0)
    play(env, "take field 0", "take field 1", "take field 2")
    assert not table(env, "over")
    play(env, "done")
    assert table(env, "over", "day", "winners") == (True, 3, [1])
