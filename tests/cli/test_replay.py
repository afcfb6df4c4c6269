import base64
import json
import re
import shutil
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_agents import load_agent
from potion_cli.main import app
from potion_cli.table.replay import replay_of, replay_page
from potion_envs.aec import Env
from potion_envs.catalogue import make_game
from potion_envs.records import load_record
from tests.pictures.games import MARKUP, played

SAMPLE = Path(__file__).parents[1] / "samples" / "record-v1.json"


def replay(words, typed=""):
    return CliRunner().invoke(app, ["replay", *words.split()], typed, catch_exceptions=False)


def moves_shown(result):
    return [int(number) for number in re.findall(r"(?m)^Move (\d+) of", result.stdout)]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "game.json")


def test_stepping():
    result = replay("game.json", "b\n\n\nb\n51\nwhat\n30\ne\nq\n")
    assert moves_shown(result) == [0, 0, 1, 2, 1, 30, 50]
    assert result.stdout.count("The moves run from 0 to 50.") == 2
    assert "Seat 2 wins, with the fewest points lost." in result.stdout


def test_without_input_the_whole_game_is_shown():
    assert moves_shown(replay("game.json")) == list(range(51))


def test_one_seats_replay_shows_only_what_it_knew():
    assert set(re.findall(r"Hand of seat (\d)", replay("game.json --seat 1").stdout)) == {"1"}


def test_a_rivals_secret_moves_are_one_frame_however_many_they_are():
    def frames_after(rival_takes):
        env = Env(make_game("parks", players=2))
        env.reset(0, {"first": 0, "rolls": [["red", "blue", "yellow", "green"]] * 2})
        for move in ["pass card 0", "pass card 0", *rival_takes, "take red", "done"]:
            env.step(env.moves.index(move))
        return replay_of(env.record(), 1).frames

    few, many = frames_after(["done"]), frames_after(["take red", "discard red", "take blue"])
    assert len(few) == len(many) == 4
    assert few[:-1] == many[:-1]
    assert many[-1].lines[:2] == ["Seat 1 took no more potions.", "Seat 0 took ▲red."]


def test_parks_keeps_one_viewpoint_and_names_it():
    for players, seat in ((None, 0), (["greedy", "person"], 1)):
        shown = replay_of(replace(played("base-2"), players=players))
        assert {frame.view["seat"] for frame in shown.frames} == {seat}
        assert shown.viewpoint == f"As seat {seat} saw it"


def test_a_payment_is_one_line():
    record = played("awkward-base-5")
    lines = [line for frame in replay_of(record).frames for line in frame.lines]
    payments = [line for line in lines if re.match(r"Seat \d (healed|completed|paid|began)", line)]
    assert any(move.startswith("pay") for move in record.moves)
    assert len(payments) == sum(move.startswith("complete") for move in record.moves)


def test_the_last_play_of_a_round_is_drawn():
    record = played("poison-6-classic")
    frames, (card, place) = replay_of(record).frames, record.moves[49].split(" in ")
    last, next_round = frames[50].view, list(record.views())[50]
    assert (last["round"], last["cauldrons"][int(place)]["cards"][-1]) == (0, card)
    assert (last["captured"], last["scores"]) == (next_round["last_captured"], next_round["scores"])
    assert [frame.moves for frame in frames if frame.closes] == [50, 100]


@pytest.mark.parametrize("seed", range(8))
def test_a_rounds_final_table_is_the_one_on_which_a_match_of_that_round_ends(seed):
    def closing_view(rounds):
        env = Env(make_game("poison", rounds=rounds))
        env.reset(seed=seed)
        for _ in range(50):
            env.step(env.last()[0]["action_mask"].argmax())
        return next(frame.view for frame in replay_of(env.record()).frames if frame.closes)

    paused, ended = closing_view(2), closing_view(1)
    for key in ("cauldrons", "captured", "scores", "hand_sizes", "plays"):
        assert paused[key] == ended[key]


@pytest.mark.slow
def test_the_page_holds_every_picture_and_refers_to_nothing():
    replace(played("awkward-coop-5"), players=[MARKUP] * 5).save("awkward.json")
    assert replay("awkward.json --html page.html").exit_code == 0
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("</script>") == 2
    assert "<img" not in page
    assert not re.search("https?://", page)
    data = json.loads(re.search('application/json">(.*?)</script>', page)[1])
    data = json.loads(zlib.decompress(base64.b64decode(data["pictures"])))
    assert set(re.findall(r"https?://[\w.]+", str(data))) == {"http://www.w3.org"}
    assert "<img" not in str(data)
    record = load_record("awkward.json")
    for stored, frame in list(zip(data["tables"], replay_of(record).frames, strict=True))[::10]:
        scene = record.game.display.scene(frame.view, record.players)
        rows = [row for row in scene.rows if not row.vacant]
        for row, numbers in zip(rows, stored["rows"], strict=True):
            for panel, number in zip(row.panels, numbers["panels"], strict=True):
                assert panel.drawing in data["drawings"][number][0]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), [("poison", 6), ("parks", 5)])
def test_the_page_of_a_full_table_is_under_500_kilobytes(name, players):
    env, agent = Env(make_game(name, players=players)), load_agent("greedy", name)
    env.reset(0)
    while (view := env.view(env.agent_selection))["legal"]:
        env.step(env.moves.index(agent.choose(view)))
    assert len(replay_page(replay_of(env.record())).encode()) < 500_000


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("absent.json", "does not exist"),
        ("cut.json --html page.html", "cut off after move"),
        ("game.json --seat 3", "the seat must be"),
        ("game.json --html game.json", "already exists"),
    ],
)
def test_bad_input_is_refused(words, cause):
    Path("cut.json").write_bytes(SAMPLE.read_bytes()[:-100])
    result = replay(words)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert Path("game.json").read_bytes() == SAMPLE.read_bytes()
    assert not Path("page.html").exists()
