"""Competitions that survive their bots."""

import json
import time
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from potion_agents import evaluate, load_agent, load_results, tournament
from potion_agents.arena.referee import Log, SetAside
from potion_agents.arena.storage import saving
from potion_agents.bots.strategy import Answer
from potion_agents.scripted.baselines import Scripted
from potion_envs import poison_v0
from tests.arena.helpers import SHORT, TABLES, FirstAction

SAMPLE = Path(__file__).parents[1] / "samples" / "tournament-v4.json"
RANDOM = {"on_error": "random", **SHORT}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(saving, "can_plot", lambda: False)


def figures(result):
    return vars(result) | {"faults": 0, "first_fault": None}


def fears_sevens(view):
    return "pass" if view["legal"][0].startswith("red 7") else view["legal"][0]


class Raises:
    def act(self, observations, masks):
        raise RuntimeError("no" * 999)


@pytest.mark.parametrize("table", ["poison", "coop"])
@pytest.mark.parametrize("bot", [lambda view: "pass", lambda view: 1 / 0, Raises])
def test_a_bot_that_always_errs_plays_as_random_does(bot, table):
    game, options = TABLES[table]
    result = evaluate(bot, game, games=4, on_error="random", **options)
    decisions = []

    class Counted(Scripted):
        def pick(self, batch, rows, noise):
            decisions.extend(rows)
            return super().pick(batch, rows, noise)

    assert figures(result) == vars(evaluate(Counted("random", game), game, games=4, **options))
    assert result.faults == len(decisions) > 0
    assert 0 < len(result.first_fault.cause) <= 1000


def test_only_a_batchs_illegal_actions_are_replaced():
    moves = poison_v0.env().moves

    class FearsSevens:
        def act(self, observations, masks):
            actions = masks.argmax(axis=1)
            return np.where([moves[each].startswith("red 7") for each in actions], -1, actions)

    one, many = (evaluate(bot, "poison", games=24, **RANDOM) for bot in (fears_sevens, FearsSevens))
    assert (figures(one), one.faults) == (figures(many), many.faults)
    assert 0 < one.faults < 100


@pytest.mark.slow
def test_each_agents_faults_are_counted_with_the_first_and_saved():
    refused = []

    def bot(view):
        if (move := fears_sevens(view)) == "pass":
            refused.append(view)
        return move

    agents = {"bot": bot, "sound": FirstAction}
    results = tournament("poison", agents, games=70, out="out", records=True, **RANDOM)
    lines = {line.agent: line for line in results.leaderboard}
    assert (lines["bot"].faults, lines["sound"].faults) == (len(refused), 0)
    first = lines["bot"].first_fault
    assert first.cause == "played 'pass', which is illegal" and first.view in refused
    games = results.records(range(2 * first.deal, 2 * first.deal + 2))
    assert any(first.view in record.views(first.view["seat"]) for record in games)
    loaded = load_results("out")
    assert (loaded.leaderboard, loaded.to_json()) == (results.leaderboard, results.to_json())


@pytest.mark.parametrize("table", ["poison", "coop"])
def test_records_and_decisions_mark_the_moves_that_were_replaced(table):
    def fears_few_choices(view):
        return "pass" if len(view["legal"]) <= 3 else view["legal"][0]

    game, options = TABLES[table]
    saved = {"out": "out", "records": True, "on_error": "random"}
    results = tournament(game, [fears_few_choices], games=2, **saved, **options)
    for each in (results, load_results("out")):
        decisions = each.by_decision()
        assert decisions.replaced.equals(decisions.legal.map(len) <= 3)
        numbers = [number for record in each.records() for number in record.replaced]
        assert numbers == (decisions.step[decisions.replaced] + 1).tolist()
        assert len(numbers) == each.leaderboard[0].faults > 0


def test_an_opponents_faults_are_not_the_agents_and_are_not_silent():
    with pytest.warns(UserWarning, match=r"fears_sevens had \d+ moves replaced at random"):
        assert evaluate("greedy", "poison", fears_sevens, games=8, **RANDOM).faults == 0


def test_every_load_error_is_listed_at_once():
    Path("one.py").write_text("def (")
    Path("two.py").write_text("import absent")
    listing = r"3 agents cannot play:\n- one.py: .*SyntaxError.*\n- two.py: .*absent.*\n- gredy: "
    with pytest.raises(ValueError, match=listing):
        tournament("poison", ["one.py", "greedy", "two.py", "gredy"])
    with pytest.raises(ValueError, match=listing):
        evaluate("one.py", "poison", ["greedy", "two.py", "gredy"])


def test_an_agent_that_does_not_load_is_set_aside_unless_it_is_needed():
    results = tournament("poison", ["gredy", "random", "greedy"], games=6, **RANDOM)
    without = tournament("poison", ["random", "greedy"], games=6, **SHORT)
    assert (results.leaderboard, list(results.set_aside)) == (without.leaderboard, ["gredy"])
    for agents, anchor in ((["gredy"], None), (["gredy", "random"], "gredy")):
        with pytest.raises(ValueError, match="Did you mean greedy"):
            tournament("poison", agents, anchor=anchor, **RANDOM)


@pytest.mark.parametrize(("every", "calls"), [(1, 10), (11, 100), (12, None)])
def test_ten_stalls_in_a_hundred_calls_set_a_bot_aside(every, calls):
    log, batch = Log("bot"), poison_v0.batch(1, seed=0)
    batch.reset()
    answers = [Answer() if n % every else Answer(None, "dozed", "late") for n in range(240)]
    with (
        pytest.raises(SetAside, match=f"of its last {calls} calls.*dozed")
        if calls
        else nullcontext()
    ):
        for answer in answers:
            log.note_call(batch, [0] * answer.is_stall, answer)
    assert log.faults.count == (10 if calls else 20)


@pytest.mark.slow
def test_a_bot_that_keeps_timing_out_leaves_the_others_the_tournament_without_it():
    def tires(view, calls=count()):  # noqa: B008
        if next(calls) > 200:  # in a later chunk
            time.sleep(0.11)
        return view["legal"][0]

    agents = {"tires": tires, "random": "random", "greedy": "greedy"}
    results = tournament("poison", agents, games=90, move_timeout=0.1, **RANDOM)
    without = tournament("poison", ["random", "greedy"], games=90, **SHORT)
    assert (results.leaderboard, results.interrupted) == (without.leaderboard, False)
    assert "time limit of 0.1 s" in results.set_aside["tires"]


STALLING_BOT = """
import os, re, time

def choose(view, rng, memory):
    luck, memory["moves"] = rng.integers(800), memory.get("moves", 0) + 1
    if luck < 3:
        memory["moves"] -= 1
        if not {stalls}:
            raise RuntimeError
        if luck == 0:
            os._exit(0)
        if luck == 1:
            re.match("(a*)*b", "a" * 99)  # in C, where no other thread gets a turn
        time.sleep(60)
    return view["legal"][memory["moves"] % len(view["legal"])]
"""


@pytest.mark.long
def test_hangs_and_crashes_give_the_games_that_exceptions_give():
    def play(stalls, **more):
        Path("bot.py").write_text(STALLING_BOT.format(stalls=stalls))
        agents = [load_agent("bot.py", "poison"), "random"]
        results = tournament("poison", agents, games=40, seed=4, records=True, **RANDOM, **more)
        faults = [(line.faults, line.first_fault) for line in results.leaderboard if line.faults]
        return [record.moves for record in results.records()], *faults[0]

    moves, faults, first = play(False)  # the seed gives one stall of each kind
    *apart, stall = play(True, jobs=2, move_timeout=1)
    assert apart == [moves, faults] == [moves, 3]
    assert (stall.view, stall.deal) == (first.view, first.deal)


@pytest.mark.slow
def test_an_anchor_moves_the_ratings_and_takes_over_its_uncertainty():
    agents = ["greedy", "heuristic"]
    plain = tournament("poison", agents, games=200, **SHORT).leaderboard[0]
    best, anchor = tournament("poison", agents, games=200, anchor="greedy", **SHORT).leaderboard
    assert (anchor.agent, anchor.rating, anchor.rating_ci) == ("greedy", 0, (0, 0))
    doubled = 2 * np.array([plain.rating, *plain.rating_ci])
    assert [best.rating, *best.rating_ci] == pytest.approx(doubled, abs=0.02)
    with pytest.raises(ValueError, match="anchor must be one of greedy, heuristic"):
        tournament("poison", agents, anchor="random")
    with pytest.raises(ValueError, match="solo has no ratings"):
        tournament("parks", agents, anchor="greedy", mode="solo")


def sample_tournament():
    agents = {"mine": fears_sevens, "greedy": "greedy", "broken": 3}
    return tournament(
        "poison", agents, games=16, players=3, anchor="greedy", cross_play=True, **RANDOM
    )


def test_the_sample_of_the_format_is_what_is_written():
    fresh, sample = (
        json.loads(text, parse_float=lambda number: round(float(number), 6))
        for text in (sample_tournament().to_json(), SAMPLE.read_text())
    )
    view = sample["leaderboard"][1]["first_fault"].pop("view")  # which may gain keys
    assert fresh["leaderboard"][1]["first_fault"].pop("view").items() >= view.items()
    assert fresh == sample
