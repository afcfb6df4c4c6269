"""Bad input gets a ValueError that names the cause, and changes nothing."""

import numpy as np
import pytest

from potion_envs import parks_v0, poison_v0
from tests.playing import (
    MODULES,
    an_illegal_action,
    every_game,
    every_variant,
    known_to,
    positions,
    snapshots,
)

NOT_INTEGERS = [None, True, np.True_, 1.0, np.float32(1), float("nan"), "0", [0], np.array([0])]
OUT_OF_RANGE = [-1, 256, 2**40, -(2**63), 2**64, np.uint64(2**64 - 1)]
either_way = pytest.mark.parametrize("on_illegal", ["raise", "forfeit"])


@every_game
@either_way
def test_actions_that_are_no_moves(module, on_illegal):
    env = module.env(on_illegal=on_illegal)
    env.reset(seed=0)
    before = env.states.tobytes()
    for cause, actions in [("integer", NOT_INTEGERS), ("range", [len(env.moves), *OUT_OF_RANGE])]:
        for action in actions:
            with pytest.raises(ValueError, match=cause):
                env.step(action)
    assert env.states.tobytes() == before


@every_game
@pytest.mark.parametrize("kind", [int, np.uint8, np.int64, np.array])
def test_any_kind_of_integer_is_an_action(module, kind):
    env = module.env()
    action = next(positions(env, seed=0))
    env.step(kind(action))
    assert env.states["decisions"][0] == 1


@every_variant
def test_an_illegal_move_is_named_beside_the_legal_ones(module, options):
    *under_way, _ = snapshots(module.env(**options), seed=0, every=20)
    for env in under_way:
        before = env.states.tobytes(), env.agent_selection, env.last()[1:]
        action = an_illegal_action(env)
        with pytest.raises(ValueError, match="is illegal") as refusal:
            env.step(action)
        assert repr(env.moves[action]) in str(refusal.value)
        assert ", ".join(env.view(env.agent_selection)["legal"]) in str(refusal.value)
        assert (env.states.tobytes(), env.agent_selection, env.last()[1:]) == before


@every_game
@either_way
def test_bad_actions_for_a_batch(module, on_illegal):
    batch = module.batch(2, seed=0, on_illegal=on_illegal)
    batch.reset()
    before, good = batch.states.tobytes(), batch.random_actions()
    shapeless = [None, 0, good[:1], good[:, None], good * 1.0, good > 0, ["0", "1"], [0, [1]]]
    for actions in [*shapeless, [good[0], 2**64]]:
        with pytest.raises(ValueError, match="actions must be 2 integers"):
            batch.step(actions)
    for stray in (-1, len(batch.moves), 256 + good[1], 2**40):
        with pytest.raises(ValueError, match=f"game 1: action {stray} is out of range"):
            batch.step([good[0], stray])
    for where in ([0, 1], [True], True, [[True, True]], [True, [True]]):
        with pytest.raises(ValueError, match="where must be 2 booleans"):
            batch.step(good, where=where)
    assert batch.states.tobytes() == before


@every_game
def test_the_parallel_env_needs_the_action_of_the_seat_on_turn(module):
    env = module.parallel_env()
    agent = env.reset(seed=0)[1]["player_0"]["active_agent"]
    with pytest.raises(ValueError, match=f"no action for {agent}"):
        env.step({})
    with pytest.raises(ValueError, match="actions must be a dict"):
        env.step(0)


@every_game
def test_playing_before_a_reset_or_after_the_end(module):
    env, batch = module.env(), module.batch(1)
    early = [lambda: env.step(0), lambda: env.observe("player_0"), lambda: env.view(0), env.state]
    early += [lambda: batch.step([0]), batch.random_actions, lambda: module.parallel_env().step({})]
    early += [env.last, module.env(render_mode="ansi").render]
    for call in early:
        with pytest.raises(RuntimeError, match="reset"):
            call()
    list(positions(env, seed=0))
    with pytest.raises(ValueError, match="None"):
        env.step(0)
    for _ in env.agent_iter():
        env.step(None)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(None)


@every_game
def test_seats_and_games_that_are_not_there(module):
    env, batch = module.env(), module.batch(2)
    env.reset()
    batch.reset()
    for seat in (-1, env.num_agents, f"player_{env.num_agents}", 0.0, True):
        for call in (env.view, env.observe, lambda seat: batch.view(0, seat)):
            with pytest.raises(ValueError, match=r"seat|agent"):
                call(seat)
    for index in (-1, 2, None):
        with pytest.raises(ValueError, match="index"):
            batch.view(index)


SHARED_OPTIONS = [
    {"reward": "points"},
    {"on_illegal": None},
    {"render_mode": "video"},
    {"colour": "red"},
    *({"players": players} for players in (0, 7, 3.0, "3", True)),
]
OWN_OPTIONS = {
    "poison": [{"players": 1}, {"edition": "Classic"}, *({"rounds": n} for n in (0, 61, 1.5))],
    "parks": [
        {"players": 6},
        {"mode": "team"},
        {"mode": "solo", "players": 2},
        *({"mode": mode, "players": 1} for mode in ("base", "coop", "draft")),
        {"challenge": "nature's ally"},
        {"mode": "coop", "challenge": "ranger-ready"},
        {"players": 2, "challenge": "ranger-ready"},
        *({"cards": cards} for cards in ("no-such-set", None, 3)),
    ],
}


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, options) for name, own in OWN_OPTIONS.items() for options in SHARED_OPTIONS + own],
    ids=str,
)
def test_impossible_options(name, options):
    module = MODULES[name]
    for make in (module.env, module.parallel_env, lambda **given: module.batch(1, **given)):
        with pytest.raises(ValueError, match=list(options)[-1]):
            make(**options)


@every_game
def test_impossible_sizes_threads_and_seeds(module):
    for size in (0, 2**20 + 1, 2.0):
        with pytest.raises(ValueError, match="size"):
            module.batch(size)
    for threads in (0, 257, None):
        with pytest.raises(ValueError, match="threads"):
            module.batch(1, threads=threads)
    for seed in (-1, 2**64, 0.5, "1"):
        for call in (module.env().reset, module.batch(1).reset, lambda s: module.batch(1, s)):
            with pytest.raises(ValueError, match="seed"):
                call(seed)


RED_ROLL = ["red"] * 4
IMPOSSIBLE_STARTS = [
    *((poison_v0, {"dealer": dealer}, "dealer") for dealer in (-1, 4, None)),
    (poison_v0, {"hands": "red 5"}, "hands"),
    (poison_v0, {"hands": [[]] * 4}, "hands"),
    (poison_v0, {"hands": [7] * 4}, "hands"),
    (poison_v0, {"dealer": 3, "hands": [["red 8"] * 13] * 4}, r"hands\[0\]"),
    (poison_v0, {"hands": [["poison"] * size for size in (13, 13, 12, 12)]}, "more of 'poison'"),
    *((parks_v0, {"first": first}, "first") for first in (-1, 3, "0")),
    (parks_v0, {"abilities": ["conjurer"]}, "abilities"),
    (parks_v0, {"abilities": ["conjurer"] * 3}, "abilities must all differ"),
    (parks_v0, {"abilities": ["conjurer", "versatile", "flying"]}, "abilities.*flying"),
    (parks_v0, {"deck": ["Elk"]}, "deck must be a list of 60"),
    (parks_v0, {"deck": ["Elk"] * 60}, "deck must name every card once"),
    (parks_v0, {"deck": ["Dodo"] * 60}, "deck names no card of this set: 'Dodo'"),
    (parks_v0, {"rolls": [RED_ROLL] * 16}, "rolls must be a list of 0 to 15"),
    (parks_v0, {"rolls": [RED_ROLL, ["red"]]}, r"rolls\[1\]"),
    (parks_v0, {"rolls": [["pink"] * 4]}, r"rolls\[0\].*pink"),
    *((module, ["first"], "options must be a dict") for module in MODULES.values()),
]


@pytest.mark.parametrize(("module", "chosen", "cause"), IMPOSSIBLE_STARTS)
def test_an_impossible_start_leaves_the_game_and_the_seed_as_they_were(module, chosen, cause):
    env, undisturbed = module.env(), module.env()
    env.reset(seed=0)
    undisturbed.reset(seed=0)
    with pytest.raises(ValueError, match=cause):
        env.reset(seed=1, options=chosen)
    assert known_to(env, 0) == known_to(undisturbed, 0)
    env.reset()
    undisturbed.reset()
    assert known_to(env, 0) == known_to(undisturbed, 0)


@every_variant
def test_nonsense_under_any_key_of_a_view_is_refused_by_that_key(module, options):
    for env in snapshots(module.env(**options), seed=0, every=100):
        view = env.view(0)
        for key in view:
            with pytest.raises(ValueError, match=key):
                module.from_view(view | {key: "nonsense"})


@every_variant
def test_a_view_cannot_end_a_game_early_or_name_other_winners(module, options):
    *under_way, ended = (env.view(0) for env in snapshots(module.env(**options), 0, every=5))
    for view in under_way[:-10]:
        del view["winners"], view["legal"]
        with pytest.raises(ValueError, match="over"):
            module.from_view(view | {"over": True, "turn": None})
    losers = [seat for seat in range(options["players"]) if seat not in ended["winners"]]
    with pytest.raises(ValueError, match="winners"):
        module.from_view(ended | {"winners": losers})


@every_game
def test_what_is_no_view_of_this_game(module):
    env, other = module.env(), next(m for m in MODULES.values() if m is not module).env()
    env.reset()
    other.reset()
    for view, cause in [(None, "dict"), ({}, "game"), (other.view(0), other.game.env_id)]:
        with pytest.raises(ValueError, match=cause):
            module.from_view(view)
    with pytest.raises(ValueError, match="seat"):
        module.from_view(env.view(None))


def test_a_view_never_makes_the_env_open_a_file():
    env = parks_v0.env()
    env.reset()
    view = env.view(0)
    view["options"]["cards"] = "tests/samples/cards-v1.csv"
    with pytest.raises(ValueError, match=r"options\.cards"):
        parks_v0.from_view(view)
