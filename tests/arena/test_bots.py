import json
import sys

import numpy as np
import pytest

from potion_agents import AgentError, evaluate, load_agent, tournament
from potion_envs import poison_v0
from potion_envs.catalogue import make_game
from tests.arena.helpers import SHORT, TABLES, FirstAction, any_move, first_move


def batch_of(size):
    batch = poison_v0.batch(size, seed=3)
    return batch, batch.reset()


def test_a_function_is_given_the_view_of_the_seat_on_turn():
    batch, _ = batch_of(3)
    seen = []
    load_agent(lambda view: seen.append(view) or view["legal"][0], "poison").act(batch)
    assert seen == [batch.view(row) for row in range(3)]


def test_a_batch_agent_is_given_arrays_of_its_own():
    batch, step = batch_of(3)
    seen = []

    class Recorder:
        def act(self, *arrays):
            seen.extend(arrays)
            return arrays[1].argmax(axis=1)

    load_agent(Recorder, "poison").act(batch, np.array([True, False, True]))
    np.testing.assert_array_equal(seen[0], step.observation[::2])
    np.testing.assert_array_equal(seen[1], step.action_mask[::2])
    assert [array.base for array in seen] == [None, None]


@pytest.mark.parametrize(("game", "options"), TABLES.values(), ids=TABLES)
def test_views_and_masks_lead_to_the_same_games(game, options):
    by_view, by_mask = (
        evaluate(bot, game, games=2, **options) for bot in (first_move, FirstAction)
    )
    assert by_view == by_mask


class Echoes:
    """Its move depends on who played what, as seen from its own seat."""

    def act(self, observations, masks, plays):
        marks = (plays[..., 0] * plays[..., 1] * (plays[..., 0] >= 0)).sum(axis=1)
        return [
            np.flatnonzero(m)[mark % int(m.sum())]
            for m, mark in zip(masks, marks.tolist(), strict=True)
        ]


def echoes(view):
    seats, moves = len(view["scores"]), make_game("poison").moves
    mark = sum((seat - view["seat"]) % seats * moves.index(move) for seat, move in view["plays"])
    return view["legal"][mark % len(view["legal"])]


@pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_batch_agent_may_ask_for_the_plays(isolate):
    by_array = evaluate(Echoes, "poison", games=4, isolate=isolate, **SHORT)
    assert by_array == evaluate(echoes, "poison", games=4, **SHORT)


def test_plays_come_from_a_view_too_and_are_refused_where_there_are_none():
    (batch, _), agent = batch_of(1), load_agent(Echoes, "poison")
    for _ in range(9):
        batch.step(batch.random_actions())
        assert agent.choose(batch.view(0)) == echoes(batch.view(0))
    with pytest.raises(ValueError, match="the view has no `plays`"):
        agent.choose(batch.view(0) | {"plays": None})
    with pytest.raises(ValueError, match=r"Echoes asks for plays, but Parks .* keeps no list"):
        load_agent(Echoes, "parks")


class KeepsGenerator:
    def __init__(self, rng):
        self.rng = rng

    def choose(self, view):
        return any_move(view, self.rng)


@pytest.mark.parametrize("bot", [any_move, KeepsGenerator])
def test_the_generator_depends_on_the_seed_and_the_decision_alone(bot):
    (few, _), (many, _) = batch_of(5), batch_of(40)
    agent = load_agent(bot, "poison", seed=1)
    actions = agent.act(many)
    assert agent.act(few).tolist() == actions[:5].tolist()
    assert load_agent(bot, "poison", seed=2).act(many).tolist() != actions.tolist()


def test_the_generator_is_uniform():
    draws = []
    agent = load_agent(lambda view, rng: draws.append(rng.random()) or view["legal"][0], "poison")
    agent.act(batch_of(1000)[0])
    assert np.histogram(draws, 4, (0, 1))[0] == pytest.approx([250] * 4, abs=50)


def fails_late(view):
    if len(view["hand"]) == 3 and "yellow 7" in view["hand"]:
        raise KeyError("yellow 7")
    return view["legal"][0]


def test_an_exception_names_the_agent_the_view_and_a_seed_that_repeats_it():
    def run(seed):
        with pytest.raises(AgentError) as caught:
            tournament("poison", {"mine": fails_late, "theirs": "greedy"}, seed=seed, **SHORT)
        return caught.value

    error = run(41)
    assert isinstance(error.__cause__, KeyError)
    assert "the agent mine raised KeyError: 'yellow 7'" in str(error)
    assert "test_bots.py, line" in str(error)
    assert "seed 41" in str(error)
    assert json.loads(str(error).partition("The view: ")[2]) == error.view
    with pytest.raises(KeyError):
        fails_late(error.view)
    assert run(error.seed).view == error.view


def batch_bot(act):
    return type("Batched", (), {"act": staticmethod(lambda observations, masks: act(masks))})


def allow_everything(masks):
    illegal = masks.argmin(axis=1)
    masks[:] = 1
    return illegal


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view: "red 1 in 2", "played 'red 1 in 2', which is illegal"),
        (lambda view: view["legal"].append("win") or "win", "played 'win', which is illegal"),
        (lambda view: None, "returned None, not a move's name"),
        (lambda view: 0, "returned 0, not a move's name"),
        (lambda view: sys.exit(), "raised SystemExit"),
        (batch_bot(allow_everything), r"played action \d+ \('.*'\), which is illegal"),
        (batch_bot(lambda masks: np.full(len(masks), -1)), "played action -1, which is illegal"),
        (batch_bot(lambda masks: np.full(len(masks), 66)), "played action 66, which is illegal"),
        (batch_bot(lambda masks: masks.argmax(axis=1) * 1.0), "integer actions"),
        (batch_bot(lambda masks: masks), "integer actions"),
        (batch_bot(lambda masks: [[0], [0, 1]]), "integer actions"),
        (batch_bot(lambda masks: 1 / 0), "raised ZeroDivisionError"),
    ],
)
def test_a_bad_answer_stops_the_run(bot, message):
    with pytest.raises(AgentError, match=message) as caught:
        evaluate(bot, "poison", games=8, seed=5, **SHORT)
    assert caught.value.seed == 5
    assert "win" not in caught.value.view["legal"]
