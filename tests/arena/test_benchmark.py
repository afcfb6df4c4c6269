"""The frozen suite, `benchmark`, and its command."""

import csv
import json
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from typer.testing import CliRunner

from benchmarks import reference
from potion_agents import AgentError, benchmark, evaluate, load_agent, mixture
from potion_agents.neural.trained import Trained
from potion_agents.studies.benchmark.scorecard import Scorecard
from potion_agents.studies.benchmark.suite import TASKS, healed, margin, progress
from potion_cli.main import app
from potion_envs import __version__
from potion_envs.catalogue import make_game
from potion_training.run.first_weights import seeds_for
from potion_training.run.plan import make_plan
from tests.arena.helpers import first_move, save_policy

SAMPLES = Path(__file__).parents[1] / "samples"
FEW = 0.001
POISON = ["poison-4", "poison-6", "classic-3"]


def potions(words):
    return CliRunner().invoke(app, ["benchmark", *words.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def greedy():
    return benchmark("greedy", share=0.01)


def names(card):
    return [task.name for task in card.tasks]


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 4))


def test_the_suite_is_frozen():
    found = {
        name: vars(replace(task, measure=task.measure.__name__)) for name, task in TASKS.items()
    }
    assert json.loads(json.dumps(found)) == json.loads((SAMPLES / "suite-v1.json").read_text())


def test_a_scorecard_repeats_the_stored_one(greedy):
    stored = rounded((SAMPLES / "scorecard-v2.json").read_text())
    assert rounded(greedy.to_json()) == stored | {"release": __version__}
    first = rounded((SAMPLES / "scorecard-v1.json").read_text())["tasks"]
    assert all(old.items() < new.items() for old, new in zip(first, stored["tasks"], strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "share", "score"), [("random", 0.03, 0), ("champion-v2", 0.02, 100)]
)
def test_the_anchors_are_what_those_agents_score(agent, share, score):
    card = benchmark(agent, share=share)
    for each in (card, *card.tasks):
        assert abs(each.score - score) < each.score_ci[1] - each.score_ci[0]


def test_random_scores_0_on_the_whole_of_a_task():
    assert benchmark("random", tasks=["solo"]).tasks[0].score == pytest.approx(0, abs=1e-9)


def test_every_measure_separates_weak_agents(greedy):
    assert all(task.score_ci[0] > 5 and task.score_ci[1] < 95 for task in greedy.tasks)


@pytest.mark.parametrize("name", ["poison-6", "solo-unseen", "draft"])
def test_a_task_is_an_evaluation_with_its_seed(greedy, name):
    task, own = TASKS[name], greedy.tasks[list(TASKS).index(name)]
    result = evaluate(
        "greedy",
        task.game,
        task.others or "greedy",
        games=own.games,
        seed=task.seed,
        **task.options,
    )
    expected = getattr(result, own.measure), *getattr(result, f"{own.measure}_ci")
    assert (own.mean, *own.mean_ci) == pytest.approx(expected)


def test_the_measures():
    assert margin({"seat": 1, "scores": [-4, -1, -10]}) == 6
    solo = {"seat": 0, "scores": [70], "seats": [{"animals": [2, 8, 0]}], "winners": [0]}
    assert progress(solo) == 3
    short = solo | {"scores": [7], "seats": [{"animals": [1, 3, 2]}], "winners": []}
    assert progress(short) == pytest.approx(3 / 7 + 7 / 35)
    team = {"seats": [{"animals": [1, 2]}, {"animals": [4, 0]}], "winners": []}
    assert (healed(team), healed(team | {"winners": [0, 1]})) == (7, 17)


def test_only_a_complete_set_has_the_suites_score(greedy):
    tasks = [replace(task, score=n, score_ci=(n - 2, n + 2)) for n, task in enumerate(greedy.tasks)]
    card = Scorecard("any", 1, tasks, {})
    assert card.score_ci == pytest.approx((4.5 - 2 / 10**0.5, 4.5 + 2 / 10**0.5))
    data = json.loads(replace(card, tasks=tasks[1:]).to_json())
    assert (card.score, data["score"], data["score_ci"], data["partial"]) == (
        4.5,
        None,
        None,
        False,
    )


def test_no_training_default_meets_the_suites_deals():
    used = {*range(100)}  # the one-file learners deal from the seed itself
    for game, seed in product(("poison", "parks"), range(3)):
        plan = make_plan(game, {"seed": seed})
        used.update(*(seeds_for(plan, *key) for key in product(range(3), range(3))))
    seeds = {task.seed for task in TASKS.values()}
    assert len(seeds - used) == len(TASKS)


def test_a_policy_plays_the_tasks_of_its_game_and_variant():
    card = benchmark(save_policy(Path("mine.safetensors")), share=FEW, agents={"solo": "greedy"})
    assert (names(card), card.score) == (["poison-4", "poison-6", "solo"], None)
    assert "not trained for the edition classic" in card.skipped["classic-3"]
    assert "trained on potions/poison-v0" in card.skipped["coop"]
    with pytest.warns(UserWarning, match="may play classic badly"):
        assert names(benchmark("mine.safetensors", tasks=["classic-3"], share=FEW)) == ["classic-3"]
    with pytest.raises(ValueError, match=r"solo: .* was trained on potions/poison-v0"):
        benchmark("mine.safetensors", tasks=["solo"])
    policy = load_agent("champion-v2", "parks").policy_for(make_game("parks", mode="coop"))
    assert names(benchmark(Trained("team", policy), share=FEW)) == ["coop", "coop-stranger"]


def test_each_task_goes_to_the_first_agent_that_can_play_it():
    save_policy(Path("mine.safetensors"))
    data = json.loads(potions(f"mine.safetensors random --share {FEW} --json").stdout)
    assert [task["agent"] for task in data["tasks"]] == ["mine.safetensors"] * 2 + ["random"] * 8
    assert (data["agent"], data["skipped"]) == ("mine.safetensors + random", {})
    card = benchmark(["mine.safetensors", "random"], tasks=POISON, share=FEW)
    assert card.tasks[2].agent == "random"


def test_a_scorecard_says_what_played_and_what_its_training_took():
    def played(agent):
        (task,) = benchmark(agent, tasks=["poison-4"], share=FEW).tasks
        return task.checksum, task.budget

    run = shutil.copytree(SAMPLES / "run-v3", Path("run"))
    *_, last = csv.DictReader((run / "metrics.csv").read_text().splitlines())
    checksum = load_agent(run, "poison").checksum
    budget = {"decisions": int(last["steps"]), "seconds": round(float(last["seconds"]))}
    assert played("run") == played("master:1:run") == (checksum, budget)
    assert played(shutil.copy(run / "policy.safetensors", ".")) == (checksum, None)
    plan = json.loads((run / "settings.json").read_text())
    plan["settings"]["start_from"] = "champion"
    (run / "settings.json").write_text(json.dumps(plan))
    assert (played("run"), played("greedy")) == ((checksum, None), (None, None))


@pytest.mark.slow
@pytest.mark.parametrize(("key", "tasks"), [("cauldrons", POISON), ("days", list(TASKS)[3:])])
def test_a_bot_for_one_game_skips_the_other(key, tasks):
    card = benchmark(lambda view: first_move(view | {key: view[key]}), share=FEW, on_error="random")
    assert (names(card), len(card.skipped)) == (tasks, len(TASKS) - len(tasks))
    assert all("first move of each task" in c and "KeyError" in c for c in card.skipped.values())


def test_a_mixture_skips_the_game_that_a_member_cannot_play():
    mixed = mixture({"random": 1, (lambda view: first_move(view | {"plays": view["plays"]})): 1})
    assert names(benchmark(mixed, share=FEW)) == POISON


def test_any_other_fault_stops_the_run_and_keeps_the_finished_tasks():
    def tires(view):
        return "nap" if view.get("day") == 2 else first_move(view)

    with pytest.raises(AgentError, match="nap") as stop:
        benchmark(tires, share=FEW, out="kept")
    assert names(stop.value.results) == POISON
    assert Path("kept/scorecard.json").read_text() == stop.value.results.to_json() + "\n"
    with pytest.raises(ValueError, match="each task of Poison, it played 'nap'"):
        benchmark(lambda view: "nap", share=FEW)


def test_a_passing_error_or_one_mode_that_fails_skips_nothing():
    errors = [TimeoutError()]

    def stumbles(view):
        if errors:
            raise errors.pop()
        return "nap" if view.get("coop") else first_move(view)

    card = benchmark(stumbles, share=FEW, on_error="random")
    assert (names(card), card.skipped) == (list(TASKS), {})
    assert [task.name for task in card.tasks if task.faults] == ["coop", "coop-stranger"]


def test_faults_are_counted_and_shown(capsys):
    card = benchmark(lambda view: "nap", tasks=["classic-3"], share=FEW, on_error="random")
    card.print()
    (task,) = json.loads(card.to_json())["tasks"]
    assert task["faults"] >= 30 * task["games"]
    assert "nap" in task["first_fault"]["cause"]
    assert f"had {task['faults']} moves replaced at random" in capsys.readouterr().out


def test_progress_counts_the_games_of_all_tasks():
    seen = []
    card = benchmark("greedy", share=FEW, on_progress=lambda *counts: seen.append(counts))
    games = sum(task.games for task in card.tasks)
    assert (seen[0], seen[-1]) == ((0, games), (games, games))
    assert seen == sorted(seen)


def test_the_command_prints_and_saves_a_partial_scorecard(greedy):
    lines = potions("greedy --share 0.01 --out card").stdout.splitlines()
    assert lines[0] == "greedy on suite v1, partial: the first 1% of the deals"
    assert [line.split()[0] for line in lines[4:-1]] == list(TASKS)
    assert lines[-1].startswith(f"Partial score: {greedy.score:.1f} +/- ")
    assert max(map(len, lines)) <= 80
    assert Path("card/scorecard.json").read_text() == greedy.to_json() + "\n"
    assert Path("card/scorecard.png").read_bytes().startswith(b"\x89PNG")
    assert "in use" in potions("greedy --out card").stderr


def test_tasks_are_chosen_or_given_their_own_agents():
    def players(words):
        data = json.loads(potions(f"random --share {FEW} --json {words}").stdout)
        return {task["name"]: task["agent"] for task in data["tasks"]}

    assert players("--task coop=greedy") == dict.fromkeys(TASKS, "random") | {"coop": "greedy"}
    assert players("--task coop=greedy --task solo") == {"solo": "random", "coop": "greedy"}


@pytest.mark.slow
def test_a_file_in_workers_scores_as_its_function_does_here():
    Path("bot.py").write_text(
        "def choose(view):\n    return view['cauldrons'] and view['legal'][0]\n"
    )
    data = json.loads(potions(f"bot.py --share {FEW} --jobs 2 --json").stdout)
    here = benchmark(first_move, tasks=POISON, share=FEW)
    assert [task["score"] for task in data["tasks"]] == [task.score for task in here.tasks]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("greedy --task sole", "a task must be one of poison-4, "),
        ("greedy --task solo=easy --task solo=hard", "two agents"),
        ("greedy --task solo=", "solo: there is no agent"),
        ("gredy greedy", "Did you mean greedy?"),
        ("greedy random", "no task has random as the first agent that can play it"),
        ("gredy", "Did you mean greedy?"),
        ("greedy --share 0", "share must be a number from 0.001 to 1"),
        ("greedy --on-error skip", "on_error must be one of"),
    ],
)
def test_bad_input_gets_a_message_and_makes_no_folder(words, cause):
    done = potions(f"{words} --out card")
    assert (done.exit_code, done.stderr.count(cause), Path("card").exists()) == (2, 1, False)


def test_the_reference_measures_only_what_is_missing(monkeypatch, capsys):
    monkeypatch.setitem(reference.SHARES, "greedy", FEW)
    words = ["greedy", "--task", "solo", "--store", "store"]
    reference.main(words)
    first = capsys.readouterr()
    (task,) = benchmark("greedy", tasks=["solo"], share=FEW).tasks
    assert f"| {task.score:.1f} ± " in first.out
    reference.main(words)
    assert capsys.readouterr() == (first.out, "")
    reference.main([*words, "--again"])
    assert capsys.readouterr().err == first.err == "greedy.solo\n"
