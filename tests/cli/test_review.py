import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_agents import load_agent, review
from potion_agents.agent import batch_on_turn
from potion_agents.studies.review import LEAST_MISTAKE, Review, WeighedMove
from potion_cli.main import app
from potion_cli.table import mistakes
from potion_cli.table.replay import replay_of
from potion_envs import parks_v0, poison_v0
from potion_envs.losing import warned_choices
from potion_envs.records import Record
from tests.pictures.games import TABLES, played, views_on_turn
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


def all_wrong(table, seats):
    """A game's first moves, and a review that finds fault with each that had an alternative."""
    record = played(table)
    record = replace(record, moves=record.moves[: 56 if "poison" in table else 90])
    moves = [
        WeighedMove(number, view["turn"], move, other, 1 + number % 7, 0.1, mistake=True)
        for number, (move, view) in enumerate(
            zip(record.moves, views_on_turn(table), strict=False), 1
        )
        if view["turn"] in seats
        for other in [each for each in view["legal"] if each != move][-1:]
    ]
    return record, Review("master", seats, moves)


@pytest.mark.slow
@pytest.mark.parametrize("table", [table for table in TABLES if table != "awkward-coop-5"])
def test_a_mistake_is_shown_on_the_table_that_it_was_chosen_from(table, monkeypatch):
    monkeypatch.setattr(mistakes, "replay_page", lambda replay, notes: (replay, notes))
    game = played(table).game
    for seats in [*([seat] for seat in range(game.players)), list(range(game.players))]:
        record, found = all_wrong(table, seats)
        replay, notes = mistakes.review_page(record, found)
        assert found.mistakes
        for each, (place, note) in zip(found.mistakes, notes.items(), strict=True):
            frame = replay.frames[place]
            offered = warned_choices(batch_on_turn(frame.view), frame.view)
            choices = {choice.move: choice for choice in offered}
            both = choices[each.move], choices[each.best]
            assert frame.view.items() >= views_on_turn(table)[each.number - 1].items()
            assert frame.compared == [choice.clicks[0] for choice in both]
            assert note.endswith(f"Played: {both[0].words}\nBetter: {both[1].words}")
        if len(seats) == 1:  # the mistakes stand among the seat's own frames, by its own numbers
            numbers = [frame.moves for frame in replay.frames]
            assert numbers == sorted(numbers)
            told = [frame for frame in replay.frames if not frame.compared]
            assert told == replay_of(record, seats[0]).frames


@pytest.mark.parametrize(
    ("table", "in_points"),
    [("poison-3", True), ("base-2", True), ("coop-2", False), ("solo", False)],
)
def test_a_review_says_you_who_judged_and_what_it_counts(table, in_points, capsys):
    record, found = all_wrong(table, [0])
    players = ["person", *["greedy"] * (record.game.players - 1)]
    record = Record(record.game, record.seed, 0, record.moves[:12], players)
    found = replace(found, moves=found.moves[:1])
    mistakes.show_review(record, found)
    printed, page = capsys.readouterr().out, mistakes.review_page(record, found)
    assert "+/- gives the 95% interval" in printed and "± gives the 95% interval" in page
    for shown in (printed, page):
        assert "The agent master weighed 1 move of yours" in shown
        assert ("points" in re.search(r"You lost .*?\.(\n|\\n)", shown)[0]) == in_points
    assert "As you saw it" in page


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
