"""A view is plain data, and enough to go on from."""

import json

import pytest

from potion_envs import parks_v0
from potion_envs.views import view_schema
from tests.playing import (
    an_illegal_action,
    every_table,
    every_variant,
    is_over,
    known_to,
    lively,
    play_on,
    positions,
    snapshots,
)


def shown_to(env, other, seat):
    """What `other` sees, once all that `seat` cannot know is drawn from one seed."""
    twin = env.clone(seat, 0)
    return twin.view(None) if other is None else known_to(twin, other)


def assert_round_trip(module, env, seat):
    before = known_to(env, seat)
    view = json.loads(json.dumps(before["view"]))
    assert view == before["view"]
    rebuilt = module.from_view(view, seed=seat)
    after = known_to(rebuilt, seat)
    assert after == before
    for other in (None, *range(len(env.possible_agents))):
        assert shown_to(rebuilt, other, seat) == shown_to(env, other, seat)
    assert rebuilt.terminations == env.terminations
    return rebuilt


@pytest.mark.slow
@every_table
def test_round_trips_for_every_seat_up_to_the_end(module, options):
    for env in snapshots(module.env(**options), seed=0, every=17, style="greedy"):
        for seat in range(options["players"]):
            assert_round_trip(module, env, seat)


@pytest.mark.slow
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
        score = rebuilt.view(None)["scores"][seat]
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


@every_variant
def test_the_schema_has_every_key_and_requires_none_that_is_spare(module, options):
    env = module.env(**options)
    env.reset(seed=0)
    view, required = env.view(0), view_schema(env.game.name)["required"]
    assert set(view) == set(view_schema(env.game.name)["properties"])
    for key in required:
        with pytest.raises(ValueError, match=f"lacks the key '{key}'"):
            module.from_view({name: view[name] for name in view if name != key})


def after_a_secret_take():
    env = parks_v0.env(mode="coop", players=3)
    for _ in positions(env, seed=1):
        if (view := env.view(env.agent_selection))["taken"] and view["phase"] == "gather":
            return env, view


def test_a_view_from_before_the_key_shown_keeps_its_take_secret():
    env, view = after_a_secret_take()
    assert view.pop("shown")["potions"] != view["seats"][view["seat"]]["potions"]
    assert parks_v0.from_view(view).view(None) == env.view(None)


@pytest.mark.parametrize("wrong", [{"extracts": 3}, {"ability_colour": "red"}, {"potions": 1}])
def test_an_impossible_start_of_the_roll_is_refused(wrong):
    _, view = after_a_secret_take()
    with pytest.raises(ValueError, match="shown"):
        parks_v0.from_view(view | {"shown": view["shown"] | wrong})


def test_a_position_that_only_the_rules_can_fault_is_refused_with_its_cause():
    _, taking = after_a_secret_take()
    with pytest.raises(ValueError, match="impossible: taken is not on the dice"):
        parks_v0.from_view(taking | {"dice": ["red" if taking["taken"] != "red" else "blue"] * 4})
    with pytest.raises(ValueError, match="impossible: over is true, but the rules end no game"):
        parks_v0.from_view(taking | {"over": True})

    env = parks_v0.env(mode="solo", abilities=False)
    views = (env.view(0) for _ in positions(env, seed=1))
    paying = next(view for view in views if view["payment"])
    paying["seats"][0]["potions"] = []
    with pytest.raises(ValueError, match=r"impossible: .* don't make an unfinished payment"):
        parks_v0.from_view(paying)
