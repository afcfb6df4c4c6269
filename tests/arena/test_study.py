"""DataFrames, records and saved folders."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from potion_agents import tournament
from potion_agents.arena import frames
from potion_agents.arena.storage import parquet
from potion_envs import poison_v0
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.records import load_record
from tests.arena.helpers import SHORT, TABLES


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), TABLES.values(), ids=TABLES)
def test_decisions_are_what_the_agents_saw_and_did(game, options):
    seen = set()

    class Watcher:
        def act(self, observations, masks, rng):
            actions = (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1)
            seen.update(zip(map(bytes, observations), map(bytes, masks), actions, strict=True))
            return actions

    results = tournament(game, [Watcher, "greedy"], games=4, seed=2, records=True, **options)
    frame = results.by_decision()
    own = frame[frame.agent == "Watcher"]
    rows = zip(map(bytes, own.observation), map(bytes, own.action_mask), own.action, strict=True)
    assert set(rows) == seen

    seats = frame.groupby(["game", "seat"])
    assert frame.index[frame.done].tolist() == seats.tail(1).index.tolist()
    following = seats[["observation", "action_mask"]].shift(-1)[~frame.done]
    for column in following:
        assert (np.stack(following[column]) == np.stack(frame[f"next_{column}"][~frame.done])).all()
    assert not np.stack(frame.next_action_mask[frame.done]).any()
    assert seats.reward.sum().tolist() == seats.score.first().tolist()
    shared = ["game", "deal", "seat", "agent", "score", "margin", "win"]
    assert frame[frame.done][shared].sort_values(shared[:3]).values.tolist() == (
        results.by_game()[shared].values.tolist()
    )

    last = results.by_decision([3])
    assert last.move.tolist() == frame[frame.game == 3].move.tolist()
    (record,) = results.records([3])
    *views, end = record.views()
    assert [view["turn"] for view in views] == last.seat.tolist()
    assert end["scores"] == last.groupby("seat").score.first().tolist()
    assert record.players == last.groupby("seat").agent.first().tolist()


def test_a_reward_is_all_that_a_seat_is_paid_until_its_next_decision():
    frame = tournament("poison", ["greedy"], games=1, records=True).by_decision()
    batch = Batch(make_game("poison"), 1, seed=0)
    batch.reset()
    expected, latest = np.zeros(len(frame)), {}
    for row in frame.itertuples():
        assert (row.step, list(row.legal)) == (row.Index, batch.view(0)["legal"])
        assert row.move == batch.moves[row.action]
        latest[row.seat] = row.Index
        expected[list(latest.values())] += batch.step([row.action]).reward[0, list(latest)]
    assert frame.reward.tolist() == expected.tolist()
    assert np.count_nonzero(expected) > 4


def test_parquet_parts_hold_the_decisions_and_each_seats_last_sight(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_BYTES", 1)
    monkeypatch.setattr(parquet, "GROUPS_A_FILE", 2)
    results = tournament("poison", {"=薬": "greedy"}, games=5, seed=3, records=True, **SHORT)
    results.save_decisions(tmp_path)
    files = sorted(tmp_path.iterdir())
    assert [pq.read_metadata(file).num_row_groups for file in files] == [2, 2, 1]
    table, frame = pd.read_parquet(tmp_path), results.by_decision().drop(columns="legal")
    assert set(table) == set(frame)
    for column in frame:
        np.testing.assert_array_equal(table[column].tolist(), frame[column].tolist())

    env = poison_v0.env(**SHORT)
    env.reset(seed=3)
    for action in table.action[table.game == 0]:
        env.step(action)
    for row in table[table.done & (table.game == 0)].itertuples():
        seen = env.observe(env.possible_agents[row.seat])["observation"]
        np.testing.assert_array_equal(row.next_observation, seen)

    facts = json.loads(pq.read_schema(files[-1]).metadata[b"potion_zoo"])
    assert (facts["version"], facts["games"], facts["moves"]) == (2, 5, list(env.moves))
    for name, part in env.layout.unpack(seen).items():
        field = facts["layout"][name]
        assert (seen[field["start"] : field["stop"]].reshape(field["shape"]) == part).all()
    sample = pq.read_schema(Path(__file__).parents[1] / "samples" / "decisions-v2.parquet")
    assert sample.equals(pq.read_schema(files[0]))
    assert json.loads(sample.metadata[b"potion_zoo"]).keys() == facts.keys()


def test_decisions_need_records_and_room(monkeypatch):
    with pytest.raises(ValueError, match="records=True"):
        tournament("poison", ["greedy"], games=1, **SHORT).by_decision()
    results = tournament("poison", ["greedy"], games=20, records=True, **SHORT)
    for games, message in (([20], "from 0 to 19"), ([], "at least one")):
        with pytest.raises(ValueError, match=message):
            results.by_decision(games)
    monkeypatch.setattr(frames, "MAX_DECISION_BYTES", 500_000)
    with pytest.raises(ValueError, match="games at a time"):
        results.by_decision()
    assert len(results.by_decision(range(2))) == 100


@pytest.mark.slow
def test_a_saved_folder_holds_everything_and_names_stay_text(tmp_path):
    names = {"=1+1": "greedy", 'a, "b" $\\x$ 薬': "random"}
    results = tournament("poison", names, games=6, records=True, **SHORT)
    folder = tmp_path / "new" / "folder"
    results.save(folder)
    assert json.loads((folder / "results.json").read_text()) == json.loads(results.to_json())
    table, frame = pd.read_csv(folder / "games.csv"), results.by_game()
    assert table.agent.tolist() == ["'=1+1" if name == "=1+1" else name for name in frame.agent]
    np.testing.assert_allclose(table.drop(columns="agent"), frame.drop(columns="agent"), atol=1e-6)
    pictures = {file.stem: file.read_bytes()[1:4] for file in folder.glob("*.png")}
    assert pictures == dict.fromkeys(("leaderboard", "head_to_head", "seats"), b"PNG")
    records = [load_record(file) for file in sorted((folder / "records").iterdir())]
    assert [record.moves for record in records] == [record.moves for record in results.records()]
    with pytest.raises(ValueError, match="is in use"):
        results.save(folder)


@pytest.mark.slow
def test_a_long_csv_file_has_one_heading_and_every_game(tmp_path):
    tournament("parks", ["random", "random"], games=17_000, mode="solo").save(tmp_path)
    with (tmp_path / "games.csv").open() as file:
        rows = [(row["game"], row["deal"]) for row in csv.DictReader(file)]
    assert rows == [(str(game), str(game // 2)) for game in range(17_000)]
    assert {file.stem for file in tmp_path.glob("*.png")} == {"leaderboard", "differences"}
