"""`env.record()`, and the records that hold a chosen set-up or a forfeit."""

import json
import pickle
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from potion_cli.table.replay import replay_of, replay_page
from potion_envs import parks_v0, poison_v0
from potion_envs.records import load_record
from tests.playing import an_illegal_action, every_game, every_variant, play_on, positions
from tests.release.pin import SAMPLES
from tests.test_records import refusal

SAMPLE = SAMPLES / "record-v2.json"


@pytest.fixture
def reloaded(tmp_path):
    def save_and_load(record):
        record.save(tmp_path / "game.json")
        return load_record(tmp_path / "game.json")

    return save_and_load


def last_view(record):
    return list(record.views(0))[-1]


def every_choice(module, options):
    """Another seed's set-up, with the tuples and numpy integers that callers use."""
    other = module.env(**options)
    other.reset(seed=99)
    seats = range(options["players"])
    if module is poison_v0:
        hands = [tuple(other.view(seat)["hand"]) for seat in seats]
        return {"dealer": np.int64(other.view(0)["dealer"]), "hands": hands}
    dice = 2 * len(seats) if options["mode"] == "draft" else 4
    return {
        "first": np.int64(seats[-1]),
        "abilities": [seat["ability"] for seat in other.view(0)["seats"]],
        "deck": other.game.index.names[::-1],
        "rolls": [(("red", "blue") * 5)[:dice]],
    }


@every_variant
def test_a_chosen_game_replays_exactly(module, options, reloaded):
    env, parallel = module.env(**options), module.parallel_env(**options)
    chosen = every_choice(module, options)
    for each in (env, parallel):
        each.reset(seed=2**64 - 1)
        each.reset(options=chosen)
    chosen["hands" if module is poison_v0 else "rolls"].clear()
    seen = []
    for action in play_on(env, seed=0):
        seen.append(env.view(0))
        parallel.step({env.agent_selection: action})
    for each in (env, parallel):
        assert list(reloaded(each.record()).views(0)) == [*seen, env.view(0)]
    env.reset()
    assert (env.record().set_up, env.record().moves, env.record().number) == (None, [], 2)


@every_game
def test_an_unseeded_game_that_was_copied_and_truncated(module, reloaded):
    env = module.env(players=3, max_cycles=2)
    env.reset()
    list(islice(play_on(env, seed=0), 4))
    early, env = env.record(), pickle.loads(pickle.dumps(env))
    with pytest.raises(ValueError, match="illegal"):
        env.step(an_illegal_action(env))
    list(islice(play_on(env, seed=0), 4))
    env.step(None)
    record = reloaded(env.record(["a", "b", "c"]))
    assert (len(early.moves), len(record.moves), record.players) == (3, 6, ["a", "b", "c"])
    assert last_view(record) == env.view(0)


@every_variant
def test_a_forfeit_replays(module, options, reloaded):
    env = module.env(on_illegal="forfeit", **options)
    list(islice(positions(env, seed=0), 9))
    offender, action = env.view(None)["turn"], an_illegal_action(env)
    env.step(action)
    record = reloaded(env.record())
    assert (last_view(record), record.forfeit) == (env.view(0), env.moves[action])
    replay = replay_of(record)
    assert replay.frames[-1].lines[0] == f"Seat {offender} made an illegal move."
    assert "illegal move" in replay_page(replay._replace(frames=replay.frames[-1:]))


def test_a_game_whose_moves_are_unknown_is_refused_until_the_next_reset():
    env = parks_v0.env()
    env.reset(seed=0)
    env = parks_v0.from_view(env.view(0), seed=1)
    with pytest.raises(ValueError, match="cannot be recorded"):
        env.record()
    env.reset()
    assert list(env.record().views(0))[-1] == env.view(0)


def test_the_sample_opens_and_is_written_the_same(tmp_path):
    record = load_record(SAMPLE)
    end = last_view(record)
    assert (end["dealer"], end["hand_sizes"], end["forfeited"]) == (1, [16, 15, 16], 2)
    record.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == SAMPLE.read_text()


def test_the_sample_with_replaced_moves_opens_and_is_written_the_same(tmp_path):
    sample = SAMPLES / "record-v3.json"
    record = load_record(sample)
    assert (record.replaced, bytes(record)) == ([2, 3], sample.read_bytes())
    assert "edited before" in refusal(tmp_path, json.loads(sample.read_text()) | {"replaced": [2]})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"set_up": {"dealer": 0}}, "edited before move 1"),
        ({"set_up": {"deeler": 0}}, "a key of set_up must be one of dealer, hands"),
        ({"set_up": [1]}, "set_up must be a dict"),
        ({"forfeit": None}, "edited before move 1"),
        ({"forfeit": ["done"]}, "forfeit must be a move's name"),
        ({"version": 1}, "edited before move 1"),
        ({"version": 4}, "reads versions 1 to 3"),
    ],
)
def test_an_edit_is_refused(change, cause, tmp_path):
    assert cause in refusal(tmp_path, json.loads(SAMPLE.read_text()) | change)


def test_a_legal_move_is_no_forfeit(tmp_path):
    record = load_record(SAMPLE)
    wrong = replace(record, moves=record.moves[:-1], forfeit=record.moves[-1])
    with pytest.raises(ValueError, match="is no forfeit"):
        wrong.save(tmp_path / "game.json")
