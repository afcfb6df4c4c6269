import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_cli.main import app
from potion_cli.table.frames import frames_of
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
    record = played("base-2")
    first = next(record.views())["first"]
    frames = frames_of(record, 1 - first)
    assert frames[1].lines == [f"Seat {first} moved in secret."]
    assert frames[2].lines[1].startswith(f"Seat {first} passed")


def test_the_page_holds_every_picture_and_refers_to_nothing():
    replace(played("awkward-coop-5"), players=[MARKUP] * 5).save("awkward.json")
    assert replay("awkward.json --html page.html").exit_code == 0
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("</script>") == 2
    assert "<img" not in page
    assert set(re.findall(r"https?://[\w.]+", page)) == {"http://www.w3.org"}
    data = json.loads(re.search('application/json">(.*?)</script>', page)[1])
    record = load_record("awkward.json")
    for stored, frame in list(zip(data["frames"], frames_of(record), strict=True))[::10]:
        picture = "\n".join(data["parts"][number] for number in stored["parts"])
        assert picture == record.game.display.picture(frame.view, record.players)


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
