"""Behaviour cloning from recorded games."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from potion_agents import tournament
from potion_envs import poison_v0
from potion_envs.catalogue import make_game
from potion_envs.records import Record, load_record
from potion_training import ppo_loss, resume, train
from potion_training.ppo.recorded import recorded_games
from tests.training.runs import TINY, checkpoint, metrics, stop_halfway

# In one worker, so that the fixtures play once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("demonstrations")]

SAMPLES = Path(__file__).parents[1] / "samples"
CLONING = TINY | {"rounds": 1, "eval_games": 2, "imitate_share": 1}


@pytest.fixture(autouse=True)
def no_picture(monkeypatch):
    monkeypatch.setattr("potion_training.run.loop.learning_curve", lambda *_: b"")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    results = tournament("poison", ["greedy", "random"], games=12, rounds=1, records=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("potion_agents.arena.storage.saving.can_plot", lambda: False)
        results.save(folder / "tournament")
    results.save_decisions(folder / "parquet")
    return folder, results.by_decision()


def samples_of(source, out, game="poison", **options):
    """Each observation that the loss met, with its label and its return."""
    met = []

    def loss(batch):
        assert batch.coefficients.policy == 0
        assert batch.action_masks.gather(1, batch.teacher_actions[:, None]).all()
        seen = (row.numpy().tobytes() for row in batch.states[:, 0])
        met.extend(zip(seen, batch.teacher_actions.tolist(), batch.returns.tolist(), strict=True))
        return ppo_loss(batch)

    train(game, demonstrations=source, loss=loss, out=out, **options)
    return met


def test_it_learns_from_the_demonstrators_decisions_and_their_returns(played, tmp_path):
    folder, decisions = played
    own = decisions[decisions.agent == "greedy"]
    scores = {(np.asarray(r.observation).tobytes(), r.action): r.score for r in own.itertuples()}
    whole_games = CLONING | {"rollout": 50, "gae_lambda": 1, "reward": "score", "steps": 1600}
    met = samples_of(folder / "parquet", tmp_path, demonstrator="greedy", **whole_games)
    assert len(met) > 400 and {(seen, label) for seen, label, _ in met} <= scores.keys()
    for seen, label, returned in met:
        assert 5 * returned == pytest.approx(scores[seen, label], abs=1e-3)


def test_every_kind_of_source_gives_the_same_clone(played, tmp_path):
    sources = ["tournament", "tournament/records", "parquet", "parquet/part-00000.parquet"]
    first, *others = (
        checkpoint(train("poison", demonstrations=played[0] / s, out=tmp_path / str(n), **CLONING))
        for n, s in enumerate(sources)
    )
    for other in others:
        np.testing.assert_equal(other.network, first.network)


def test_the_clone_learns_and_ppo_follows_without_the_games(played, tmp_path):
    games = shutil.copytree(played[0] / "parquet", tmp_path / "games")
    options = CLONING | {"imitate_share": 0.5, "steps": 8192, "minibatch": 16, "width": 32}
    options |= {"demonstrations": games, "demonstrator": "greedy", "learning_rate": 0.01}
    with pytest.raises(KeyboardInterrupt):
        train("poison", out=tmp_path / "run", on_progress=stop_halfway(), **options)
    shutil.rmtree(games)
    losses = [row["imitation_loss"] for row in metrics(resume(tmp_path / "run"))]
    assert float(losses[15]) < 0.6 * float(losses[0])
    assert losses[16:] == [""] * 16


def test_an_unfinished_game_is_learnt_as_far_as_it_goes(tmp_path):
    batch, moves, expected = poison_v0.batch(1, seed=5, rounds=1), [], set()
    batch.reset()
    for _ in range(6):
        (action,) = batch.random_actions()
        expected.add((batch.observe()[0].tobytes(), action))
        moves.append(batch.moves[action])
        batch.advance([action])
    Record(batch.game, 5, 0, moves).save(tmp_path / "game.json")
    met = samples_of(tmp_path / "game.json", tmp_path / "run", **CLONING)
    assert {(seen, label) for seen, label, _ in met} == expected


def test_games_of_a_range_of_card_sets_are_cloned(tmp_path):
    rules = {"mode": "solo", "cards": "generated:train"}
    results = tournament("parks", ["greedy", "random"], games=4, records=True, **rules)
    results.save_decisions(tmp_path / "games")
    known = {np.asarray(seen).tobytes() for seen in results.by_decision().observation}
    options = TINY | rules | {"imitate_share": 1, "steps": 512, "eval_games": 2}
    met = samples_of(tmp_path / "games", tmp_path / "run", "parks", **options)
    assert met and {seen for seen, _, _ in met} <= known


@pytest.mark.parametrize("source", ["tournament", "parquet"])
@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("poison", {"rounds": 1, "limit": 9}, "other rules: limit None where the run has 9"),
        ("poison", {"rounds": 1, "players": 3}, "other rules: players 4 where the run has 3"),
        ("parks", {}, "is a game of potions/poison-v0"),
        ("poison", {"rounds": 1, "demonstrator": "gredy"}, "demonstrator must be.*greedy"),
        ("poison", {"rounds": 1, "imitate_share": 0}, "imitate_share above 0"),
    ],
)
def test_games_that_do_not_fit_are_refused(played, tmp_path, source, game, options, cause):
    with pytest.raises(ValueError, match=cause):
        train(game, demonstrations=played[0] / source, out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_files_that_are_no_whole_games_are_refused(played, tmp_path):
    table = pq.read_table(played[0] / "parquet/part-00000.parquet")
    pq.write_table(table.slice(1), tmp_path / "filtered.parquet")
    pq.write_table(table.replace_schema_metadata(), tmp_path / "bare.parquet")
    pq.write_table(table.filter(table["step"].to_numpy() < 9), tmp_path / "openings.parquet")
    pq.write_table(table.drop_columns("replaced"), tmp_path / "narrow.parquet")
    other = tournament("poison", ["greedy"], games=2, rounds=1, seed=1, records=True)
    other.save_decisions(tmp_path / "other")
    joined = pa.concat_tables([table, pq.read_table(tmp_path / "other/part-00000.parquet")])
    pq.write_table(joined, tmp_path / "joined.parquet")
    (tmp_path / "text.parquet").write_text("hello")
    (tmp_path / "empty").mkdir()
    causes = {"filtered.parquet": "game 0 lacks some of its moves", "bare.parquet": "it lacks"}
    causes |= {"text.parquet": "is not as a tournament saves", "empty": "--records"}
    causes |= {"openings.parquet": "game 0 lacks its last moves", "joined.parquet": "side by side"}
    causes |= {"narrow.parquet": "it lacks 'replaced'"}
    for name, cause in (causes | {"nowhere": "do not exist"}).items():
        with pytest.raises(ValueError, match=cause):
            train("poison", demonstrations=tmp_path / name, out=tmp_path / "run", **CLONING)
        assert not (tmp_path / "run").exists()


def records_in(source, demonstrator=None):
    games = [make_game("poison", rounds=1)]
    return [record for record, _ in recorded_games(str(source), demonstrator, games)]


def test_games_are_found_once_at_any_depth_and_in_any_case(played, tmp_path):
    shutil.copytree(played[0] / "tournament", tmp_path / "monday")
    shutil.copytree(played[0] / "parquet", tmp_path / "monday/decisions")
    (tmp_path / "later/still").mkdir(parents=True)
    (tmp_path / "later/again").symlink_to(tmp_path)
    shutil.copy(played[0] / "parquet/part-00000.parquet", tmp_path / "later/GAMES.PARQUET")
    for copy in ("later/still/GAME.JSON", "game.json", "later/.hidden.json"):
        shutil.copy(tmp_path / "monday/records/game-000000.json", tmp_path / copy)
    assert len(records_in(tmp_path)) == 12 + 12 + 2


def test_the_first_version_of_the_decisions_still_opens():
    file = SAMPLES / "decisions-v1.parquet"
    moves = [move for record in records_in(file) for move in record.moves]
    assert moves == pq.read_table(file)["move"].to_pylist()


def errs_on_an_even_hand(view):
    return view["legal"][0] if len(view["hand"]) % 2 else "pass"


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder, agents = tmp_path_factory.mktemp("faulty"), {"bot": errs_on_an_even_hand, "g": "greedy"}
    saved = {"out": folder, "records": True, "decisions": True}
    tournament("poison", agents, games=4, rounds=1, on_error="random", **saved)
    return folder


@pytest.mark.parametrize("source", ["records", "decisions"])
def test_moves_that_replaced_faults_are_not_cloned(faulty, source, tmp_path):
    table = pq.read_table(faulty / "decisions").to_pandas().query("agent == 'bot'")
    own = {(row.observation.tobytes(), row.action) for row in table[~table.replaced].itertuples()}
    assert 0.4 < table.replaced.mean() < 0.6
    met = samples_of(faulty / source, tmp_path, demonstrator="bot", **CLONING | {"steps": 4096})
    assert {(seen, label) for seen, label, _ in met} == own


def test_faults_that_are_not_marked_are_refused(faulty, tmp_path):
    shutil.copy(faulty / "results.json", tmp_path)
    (tmp_path / "records").mkdir()
    for file in (faulty / "records").iterdir():
        replace(load_record(file), replaced=[]).save(tmp_path / "records" / file.name)
    for source, demonstrator in ((tmp_path, None), (tmp_path / "records", "bot")):
        with pytest.raises(ValueError, match="moves of bot were replaced at random"):
            records_in(source, demonstrator)
    assert len(records_in(tmp_path, "g")) == 4
