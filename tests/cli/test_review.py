import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_agents import load_agent, review
from potion_agents.studies.review import LEAST_MISTAKE
from potion_cli.main import app
from potion_envs import parks_v0, poison_v0
from tests.playing import play


def potions(words):
    return CliRunner().invoke(app, ["review", *words.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def blunder():
    """A solo game's first day by the champion, which then walks away from a card it can pay."""
    env, champion = parks_v0.env(mode="solo"), load_agent("champion-v1", "parks")
    env.reset(seed=0)
    while not (move := champion.choose(env.view(0))).startswith("complete"):
        play(env, move)
    play(env, "done")
    return env.record(["person"])


def test_it_finds_a_planted_blunder_and_the_better_move(blunder):
    found = review(blunder, agent="master:4:champion-v1")
    worst = found.mistakes[0]
    assert (worst.number, worst.move) == (len(blunder.moves), "done")
    assert worst.best != "done" and worst.loss > 1 + 3 * worst.standard_error
    assert all(each.loss > max(LEAST_MISTAKE, 2 * each.standard_error) for each in found.mistakes)
    assert all((each.loss > 0) == (each.best != each.move) for each in found.moves)


def short_game(seed, hands=None, moves=6):
    env = poison_v0.env(players=3, rounds=1)
    env.reset(seed=0)
    dealt = [env.view(seat)["hand"] for seat in range(3)]
    env.reset(seed, {"dealer": env.view(0)["dealer"], "hands": hands or dealt})
    for _ in range(moves):
        play(env, env.view(env.agent_selection)["legal"][0])
    return env


def test_a_loss_within_the_noise_is_no_mistake(monkeypatch):
    record = short_game(0).record()
    monkeypatch.setattr("potion_agents.studies.review._FEWEST_CHECKS", 2)
    monkeypatch.setattr("potion_agents.studies.review._CHECKS_A_BUDGET", 1)
    unsure = review(record, agent="master:2:champion-v1")
    noisy = [each for each in unsure.moves if LEAST_MISTAKE < each.loss < 2 * each.standard_error]
    assert noisy and not any(each.mistake for each in noisy)
    assert unsure.seats == [0, 1, 2]


def test_it_judges_by_what_the_seat_knew_and_not_by_the_other_hands():
    env = short_game(0, moves=0)
    seat = env.view(0)["turn"]
    guess = env.clone(seat, seed=1)
    hands = [guess.view(each)["hand"] for each in range(3)]
    one, other = (short_game(*deal, moves=1).record() for deal in ((0,), (9, hands)))
    assert one.set_up != other.set_up
    found = review(one, seat, agent="master:4:champion-v1")
    assert found == review(other, seat, agent="master:4:champion-v1")
    assert found.moves[0].loss > 0
    assert review(
        replace(one, players=["a", "person", "b"]), agent="master:1:champion-v1"
    ).seats == [1]


def test_the_command_lists_and_marks_the_mistakes(blunder):
    replace(blunder, players=["</script>"]).save("game.json")
    last = len(blunder.moves)
    shown = potions("game.json --agent master:2:champion-v1 --html game.html").stdout
    assert re.search(rf"Move {last}\. Seat 0 lost .* points\.\n +Played: .*\n +Better: ", shown)
    data = re.search(r'application/json">(.*?)</script>', Path("game.html").read_text())
    assert json.loads(data[1])["mistakes"][0][0] == last


def test_json_and_an_empty_game():
    short_game(0, moves=2).record().save("game.json")
    data = json.loads(potions("game.json --json --agent master:2:champion-v1").stdout)
    assert [each["number"] for each in data["moves"]] == [1, 2]
    assert list(data) == ["agent", "seats", "moves", "mistakes"]
    short_game(0, moves=0).record().save("empty.json")
    assert "weighed 0 moves of seats 0, 1 and 2, and found 0" in potions("empty.json").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("game.json --seat 3", "the seat must be a whole number from 0 to 2"),
        ("game.json --agent greedy", "a review needs master"),
        ("game.json --html game.json", "only an HTML page is written over"),
        ("game.json --seed -1", "seed must be"),
        ("lost.json", "lost.json"),
    ],
)
def test_bad_input_is_refused(words, cause):
    short_game(0, moves=1).record().save("game.json")
    result = potions(words)
    assert result.exit_code != 0
    assert cause in result.stderr
