"""A view is plain data, and enough to go on from."""

import json

import pytest

from tests.playing import (
    an_illegal_action,
    every_table,
    every_variant,
    is_over,
    known_to,
    lively,
    play_on,
    snapshots,
)


def assert_round_trip(module, env, seat):
    before = known_to(env, seat)
    view = json.loads(json.dumps(before["view"]))
    assert view == before["view"]
    rebuilt = module.from_view(view, seed=seat)
    after = known_to(rebuilt, seat)
    if env.view(None)["forfeited"] is not None:
        # The info leaves out a seat's secret moves, which its view no longer tells apart.
        del before["info"], after["info"]
    assert after == before
    assert rebuilt.terminations == env.terminations
    return rebuilt


@every_table
def test_round_trips_for_every_seat_up_to_the_end(module, options):
    for env in snapshots(module.env(**options), seed=0, every=17, style="greedy"):
        for seat in range(options["players"]):
            assert_round_trip(module, env, seat)


@every_variant
def test_round_trips_at_every_move(module, options):
    env = module.env(**lively(module, options))
    env.reset(seed=1)
    for number, _ in enumerate(play_on(env, seed=1)):
        assert_round_trip(module, env, number % options["players"])


@every_variant
def test_round_trips_after_a_forfeit(module, options):
    options = lively(module, options)
    for number, env in enumerate(snapshots(module.env(on_illegal="forfeit", **options), 2, 5)):
        if not is_over(env):
            env.step(an_illegal_action(env))
        assert_round_trip(module, env, number % options["players"])


@every_table
def test_a_rebuilt_game_plays_to_its_end_and_pays_the_rest_of_the_score(module, options):
    for number, env in enumerate(snapshots(module.env(**options), seed=3, every=150)):
        seat = number % options["players"]
        rebuilt = module.from_view(env.view(seat), seed=number)
        score = rebuilt.view(seat)["scores"][seat]
        for _ in play_on(rebuilt, seed=number):
            score += rebuilt.rewards[f"player_{seat}"]
        score += rebuilt.rewards[f"player_{seat}"]
        assert rebuilt.infos[f"player_{seat}"]["score"] == pytest.approx(score)


@every_variant
def test_a_spectator_knows_only_what_every_seat_does(module, options):
    for env in snapshots(module.env(**lively(module, options)), seed=4, every=7):
        view = env.view(None)
        assert (view["seat"], view["legal"]) == (None, [])
        for seat in range(options["players"]):
            env.game.kernels.redraw(env.states, seat, seat)
            assert env.view(None) == view
