"""The round's plays, in a view and as an array."""

import numpy as np
import pytest

from potion_envs import parks_v0, poison_v0
from tests.playing import play_on, positions


def after(moves, **options):
    env = poison_v0.env(**options)
    next(number for number, _ in enumerate(positions(env, 0)) if number == moves)
    return env


def as_names(env, rows):
    return [[seat, env.moves[action]] for seat, action in rows.tolist() if action >= 0]


def test_the_array_holds_what_the_views_list():
    batch = poison_v0.batch(3, seed=0, players=3, edition="classic", rounds=2)
    batch.reset()
    for step in range(80):
        plays = batch.game.plays(batch.states)
        assert (plays.shape, plays.dtype) == ((3, 50, 2), np.int64)
        assert (plays[:, step % 38 :] == -1).all()
        assert as_names(batch, plays[1]) == batch.view(1)["plays"]
        batch.advance(batch.random_actions())


def test_a_game_without_plays_says_so():
    env = parks_v0.env()
    with pytest.raises(ValueError, match="Parks & Potions keeps no list of plays"):
        env.game.plays(env.game.blank())


def test_a_round_joined_without_its_plays_has_none_until_the_next_deal():
    view = after(47).view(0)
    del view["plays"]
    env = poison_v0.from_view(view, seed=0)
    listed = []
    for number, _ in zip(range(5), play_on(env, 0), strict=False):
        listed.append(poison_v0.from_view(env.view(0)).view(0)["plays"])
        if number == 2:
            known = env.game.plays(env.states)[0, :, 1] >= 0
            assert np.flatnonzero(known).tolist() == [47, 48]
    assert listed[:4] == [None, None, None, []]
    assert len(listed[4]) == 1


def mini_view():
    env = poison_v0.env(edition="mini")
    hands = [["red 7", "poison", "blue 7"], ["red 7", "blue 2", "blue 7"]]
    env.reset(options={"dealer": 1, "hands": hands})
    for move in ("red 7 in 0", "red 7 in 0", "poison in 1", "blue 2 in 1"):
        env.step(env.moves.index(move))
    return env.view(0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({0: [1, "red 7 in 0"]}, r"plays\[0\] must be seat 0"),
        ({1: [True, "red 7 in 0"]}, r"plays\[1\] must be seat 1"),
        ({1: "red 7 in 0"}, r"plays\[1\] must be seat 1"),
        ({2: [0, "poison"]}, r"plays\[2\] must be seat 0 and the name of a move"),
        ({0: [0, "red 7 in 1"]}, r"plays\[0\], 'red 7 in 1', was not legal"),
        ({2: [0, "blue 2 in 1"]}, r"plays\[3\], 'blue 2 in 1', was not legal"),
        ({2: [0, "poison in 2"]}, "plays don't lead to these cauldrons"),
        ({2: [0, "blue 2 in 1"], 3: [1, "poison in 1"]}, "plays don't lead"),
        ({1: [1, "poison in 1"], 2: [0, "red 7 in 0"]}, "plays don't lead"),
    ],
)
def test_plays_that_cannot_have_been_are_refused(changes, message):
    view = mini_view()
    view["plays"] = [changes.get(place, play) for place, play in enumerate(view["plays"])]
    with pytest.raises(ValueError, match=message):
        poison_v0.from_view(view)


def test_a_part_of_the_plays_is_refused():
    view = mini_view()
    with pytest.raises(ValueError, match="plays must be a list of 4 items"):
        poison_v0.from_view(view | {"plays": view["plays"][1:]})
