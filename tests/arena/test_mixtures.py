"""Mixtures of agents, and temperatures in names."""

import numpy as np
import pytest

from potion_agents import evaluate, exploitability, load_agent, mixture, tournament
from potion_agents.loading import named, runs_code
from potion_envs import poison_v0
from tests.arena.helpers import SHORT, first_move


def last_move(view):
    return view["legal"][-1]


def test_a_member_is_drawn_by_weight_for_each_seat_of_each_game():
    moved = {}

    def member(place):
        def choose(view, memory):
            moved.setdefault(memory.setdefault("seat", object()), []).append((place, view["seat"]))
            return view["legal"][0]

        return choose

    agent = load_agent(mixture({member(0): 1, member(1): 3, member(2): 0}), "poison")
    batch = poison_v0.batch(100, seed=0, **SHORT)
    batch.reset()
    for _ in range(50):
        batch.advance(agent.act(batch))
    assert {len(moves) for moves in moved.values()} == {12, 13}
    drawn = np.array([moves[0] for moves in moved.values()])
    assert np.bincount(drawn[:, 0]) == pytest.approx([100, 300], abs=25)
    assert all(0 < drawn[drawn[:, 1] == seat, 0].mean() < 1 for seat in range(4))


def test_a_name_and_an_object_are_the_same_mixture():
    names = "mix:greedy=1, champion@0.5=3,random"
    same = mixture({"greedy": 1, "champion@0.5": 3, "random": 1})
    one, other = (evaluate(each, "poison", games=12, **SHORT) for each in (names, same))
    assert one == other != evaluate("greedy", "poison", games=12, **SHORT)
    assert named(names) == (names, names) and named(f"a={names}") == ("a", names)


def test_from_views_a_memory_keeps_the_member():
    agent, env = load_agent(mixture({first_move: 1, last_move: 1}), "poison"), poison_v0.env()
    env.reset(seed=0)
    view, memories = env.view(env.agent_selection), [{} for _ in range(20)]
    moves = [{agent.choose(view, memory) for _ in range(5)} for memory in memories]
    assert {len(each) for each in moves} == {1} and len(set.union(*moves)) == 2


def test_a_members_faults_are_the_mixtures():
    agents = {"mixed": mixture({"greedy": 1, (lambda view: "pass"): 1}), "greedy": "greedy"}
    results = tournament("poison", agents, games=8, on_error="random", **SHORT)
    assert [line.agent for line in results.leaderboard if line.faults] == ["mixed"]


def test_a_mixture_of_exact_members_is_measured_exactly():
    def measure(agent):
        return exploitability(agent, "poison", edition="mini")

    alone, twice = (
        measure(first_move),
        measure(mixture({first_move: 1, (lambda v: first_move(v)): 2})),
    )
    assert twice.nash_conv == pytest.approx(alone.nash_conv)
    mixed = measure(mixture({first_move: 1, "random": 1}))
    assert mixed.samples is None
    # In a zero-sum game for two, a best response's gain is convex in the other's strategy.
    assert 0 < mixed.nash_conv <= (alone.nash_conv + measure("random").nash_conv) / 2 + 1e-9


def test_a_name_may_set_a_temperature():
    hot = load_agent("champion@0.5", "poison")
    assert (hot.name, hot.temperature) == ("champion@0.5", 0.5)
    same = load_agent("champion", "poison", temperature=0.5)
    assert evaluate(hot, "poison", games=4, **SHORT) == evaluate(same, "poison", games=4, **SHORT)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mix:", "no agent, file or folder ''"),
        ("mix:greedy=0", "a weight above 0"),
        ("mix:greedy=-1,random=2", "a weight in a mixture must be"),
        ("mix:greedy=1,gredy=2", "Did you mean greedy"),
        ("greedy@1", "takes no temperature"),
        ("champion@-1", "temperature must be"),
    ],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        load_agent(name, "poison")


def test_code_is_known_wherever_it_hides():
    code = ["a.py", "a.py:b", "a.b:c", "exec:a", "mix:greedy=1,a.py=2", "mix:exec:a", "a.py@1"]
    safe = ["greedy", "master:9", "search:9", "mix:greedy=1,champion@1=2", "runs/a", "master:a.py"]
    assert [runs_code(name) for name in code + safe] == [True] * len(code) + [False] * len(safe)


def test_a_mixture_within_a_mixture_has_a_draw_of_its_own():
    drawn = []

    def member(place):
        return lambda view: drawn.append(place) or view["legal"][0]

    inner = mixture({member(0): 1, member(1): 1})
    batch = poison_v0.batch(400, seed=0, **SHORT)
    batch.reset()
    load_agent(mixture({inner: 1, member(2): 1}), "poison").act(batch)
    assert np.bincount(drawn) == pytest.approx([100, 100, 200], abs=30)


def test_a_path_with_an_equals_sign_may_have_a_temperature(tmp_path):
    (run := tmp_path / "rate=0.01").mkdir()
    assert named(f"{run}@0.5") == (f"{run}@0.5",) * 2
