import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from potion_agents import tournament
from potion_agents.arena.results import load_results
from potion_agents.arena.storage import saving
from potion_envs.records import load_record
from tests.arena.helpers import SHORT

SAMPLES = Path(__file__).parents[1] / "samples"
FIRST = SAMPLES / "release-0.1" / "tournament"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIRST, tmp_path / "copy")


@pytest.mark.parametrize(
    ("game", "agents", "options"),
    [
        ("poison", {'=a, "b"\n#薬': "greedy"}, {"games": 400, "players": 6, **SHORT}),
        (
            "parks",
            ["greedy", "random"],
            {"games": 4, "records": True, "mode": "coop", "cross_play": True},
        ),
        ("poison", ["greedy", "random"], {"games": 20, "records": True, "cross_play": True}),
        ("parks", ["greedy"], {"games": 2, "records": True, "cards": "generated:test"}),
    ],
)
def test_results_come_back_as_they_were(game, agents, options, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "can_plot", lambda: False)
    saved = tournament(game, agents, out=tmp_path, **options)
    loaded = load_results(tmp_path)
    assert (loaded.to_json(), loaded.leaderboard) == (saved.to_json(), saved.leaderboard)
    assert loaded.by_game().equals(saved.by_game())
    if "records" in options:
        seen = [np.stack(each.by_decision([1]).observation) for each in (loaded, saved)]
        np.testing.assert_array_equal(*seen)
    else:
        assert np.float32(1 / 3) in saved.by_game().win.values


def test_the_first_releases_folder_opens():
    results = load_results(FIRST)
    assert results.to_json() + "\n" == (FIRST / "results.json").read_text()
    for record, file in zip(results.records(), sorted((FIRST / "records").iterdir()), strict=True):
        assert (record.moves, record.players) == (
            load_record(file).moves,
            load_record(file).players,
        )


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_json_file_gives_the_tables_alone(version, capsys):
    file = SAMPLES / f"tournament-v{version}.json"
    results = load_results(file)
    assert json.loads(results.to_json()) == json.loads(file.read_text())
    results.print()
    assert ("Cross-play" in capsys.readouterr().out) == (version in (2, 4))
    with pytest.raises(ValueError, match="only the tables"):
        results.by_game()


def test_a_spreadsheets_sorting_and_byte_order_mark_change_nothing(folder):
    heading, *rows = (folder / "games.csv").read_text().replace("'=", "=").splitlines()
    (folder / "games.csv").write_text("\n".join([heading, *rows[::-1]]), encoding="utf-8-sig")
    assert load_results(folder).by_game().equals(load_results(FIRST).by_game())


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("results.json", '"version": 1', '"version": 9', "reads versions 1 to 4"),
        ("results.json", '"tournament"', '"comparison"', 'lacks "format"'),
        ("results.json", '"seats"', '"seats', "results.json is refused"),
        ("results.json", '"ahead": ', '"ahead": "x", "y": ', r"`float`, got `str` .*\.ahead"),
        ("results.json", '"games": 4,\n  "i', '"games": 6,\n  "i', "2 deals have 4 games, not 6"),
        ("games.csv", ",", ";", "with commas between"),
        ("games.csv", "\n3,1,2", "\n3,1,1", "one row for each seat of 4 games"),
        ("games.csv", "last,-", "last,-1", "results of last differ"),
    ],
)
def test_a_damaged_folder_is_refused(folder, file, old, new, message):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        load_results(folder)


@pytest.mark.slow
def test_records_swapped_within_a_deal_or_from_another_run_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "can_plot", lambda: False)
    for name, agent in (("ours", "greedy"), ("theirs", "heuristic")):
        agents = {"one": agent, "two": agent}  # a deal's games differ only in who sat where
        tournament("poison", agents, games=4, records=True, out=tmp_path / name, **SHORT)
    shutil.copy(
        tmp_path / "ours/records/game-000001.json", tmp_path / "ours/records/game-000000.json"
    )
    shutil.copy(tmp_path / "theirs/records/game-000002.json", tmp_path / "ours/records")
    results = load_results(tmp_path / "ours")
    assert len(list(results.records([1, 3]))) == 2
    for game in (0, 2):
        with pytest.raises(ValueError, match=f"is not game {game}"):
            next(results.records([game]))


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("a;=1+1", "a;'=1+1"),
        ('a; "@b', "a;' \"@b"),
        ("a\t+1\n-1", "a\t'+1\n'-1"),
        (" =1", "' =1"),
        ("a=1;b-2", "a=1;b-2"),
    ],
)
def test_no_separator_makes_a_formula_of_a_name(name, cell, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "can_plot", lambda: False)
    tournament("poison", {name: "greedy"}, games=1, out=tmp_path, **SHORT)
    with (tmp_path / "games.csv").open(newline="") as file:
        assert {row["agent"] for row in csv.DictReader(file)} == {cell}
    assert set(load_results(tmp_path).by_game().agent) == {name}


def test_another_games_record_is_refused(folder):
    (folder / "records/game-000003.json").replace(folder / "records/game-000000.json")
    for game, message in ((0, "is not game 0"), (3, "does not exist")):
        with pytest.raises(ValueError, match=message):
            load_results(folder).by_decision([game])
