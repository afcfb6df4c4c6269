"""A bot's `memory` lasts for one seat of one game."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

from potion_agents import evaluate, load_agent
from potion_cli.table.session import Session
from potion_envs import poison_v0
from potion_envs.catalogue import make_game

# It fails the run if its memory is ever lost, or is that of another seat or game.
AUDITOR = """
def choose(view, memory):
    hand, dealt = sorted(view["hand"]), memory.setdefault("dealt", len(view["hand"]))
    assert dealt >= 12, "it forgot the start of this game"
    assert memory.setdefault("seat", view["seat"]) == view["seat"]
    assert memory.setdefault("hand", hand) == hand
    move = view["legal"][0]
    memory["hand"].remove(move.partition(" in ")[0])
    return move
"""
TABLE = {"players": 4, "rounds": 1}


@pytest.fixture
def auditor(tmp_path):
    (tmp_path / "auditor.py").write_text(AUDITOR)
    return str(tmp_path / "auditor.py")


def first_move(view):
    return view["legal"][0]


@pytest.mark.slow
@pytest.mark.parametrize("executor", [{}, {"jobs": 2, "isolate": True}], ids=["here", "workers"])
def test_in_the_arena_no_seat_game_or_rotation_shares_a_memory(auditor, executor):
    result = evaluate(auditor, "poison", auditor, games=36, **executor, **TABLE)
    assert result == evaluate(first_move, "poison", first_move, games=36, **TABLE)


def test_each_game_begins_with_an_empty_memory():
    memories = []

    def keeper(view, memory):
        if not memory:
            memories.append(memory)
        memory[len(memory)] = None
        return view["legal"][0]

    evaluate(keeper, "poison", "random", games=12, **TABLE)
    assert len(memories) == 12
    assert {len(memory) for memory in memories} <= {12, 13}


def test_a_batched_bot_gets_a_memory_for_each_row():
    batch, counts = poison_v0.batch(3, seed=0, **TABLE), []

    class Counter:
        def act(self, observations, masks, memory):
            for each in memory:
                each["moves"] = each.get("moves", 0) + 1
            counts.append([each["moves"] for each in memory])
            return masks.argmax(axis=1)

    agent = load_agent(Counter, "poison")
    batch.reset()
    for _ in range(55):
        batch.advance(agent.act(batch))
    assert counts == [[play % 50 // 4 + 1] * 3 for play in range(55)]


def test_one_bot_can_play_in_several_batches_that_restart_reset_and_are_copied(auditor):
    agent = load_agent(auditor, "poison")
    batches = [poison_v0.batch(2, seed=seed, **TABLE) for seed in (0, 0, 1)]
    for moves in (7, 60):
        for batch in batches:
            batch.reset()
        for _ in range(moves):
            for batch in batches:
                batch.step(agent.act(batch))
    assert batches[0].view(1) == batches[1].view(1) != batches[2].view(1)
    assert batches[0].memory(agent.strategy, 0)
    assert not batches[0].copy().memory(agent.strategy, 0)
    batches[0].redraw()
    assert not batches[0].memory(agent.strategy, 0)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_gymnasium_envs_opponents_forget_at_a_reset_and_not_in_a_copy(auditor, duplicate):
    def moves_left(env, most=99):
        ends = (env.step(np.argmax(env.unwrapped.action_masks()))[2] for _ in range(most))
        return next((count for count, ended in enumerate(ends) if ended), most)

    env = gymnasium.make("potions/Poison-v0", against=auditor, **TABLE)
    for _ in range(2):
        env.reset(seed=0)
        moves_left(env, most=5)
    assert moves_left(duplicate(env)) == moves_left(env) > 5


def test_at_the_table_each_seat_and_the_hint_have_their_own(auditor):
    session = Session(make_game("poison", **TABLE), [auditor], adviser=auditor, seed=0)
    while not session.view["over"]:
        session.play(session.hint().move)
    assert len(session.record.moves) == 50


def test_choose_keeps_the_callers_memory_and_none_of_its_own(auditor):
    env, agent, memory = poison_v0.env(**TABLE), load_agent(auditor, "poison"), {}
    env.reset(seed=0)
    view = env.view(env.agent_selection)
    assert agent.choose(view) == agent.choose(view) == agent.choose(view, memory)
    assert memory["seat"] == view["seat"]
    with pytest.raises(ValueError, match="memory must be a dict"):
        agent.choose(view, [])
