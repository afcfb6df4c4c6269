import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from potion_envs import poison_v0
from potion_envs.records import MAX_BYTES, MAX_MOVES, Record, load_record
from tests.pictures.games import TABLES, played, views_on_turn

SAMPLE = Path(__file__).parent / "samples" / "record-v1.json"


def refusal(folder, content):
    file = folder / "game.json"
    file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(ValueError, match=r"game\.json") as caught:
        load_record(file)
    return str(caught.value)


@pytest.fixture
def data():
    return json.loads(SAMPLE.read_text())


def test_the_sample_is_the_second_game_of_its_seed_and_is_written_the_same(tmp_path):
    record = load_record(SAMPLE)
    env = poison_v0.env(players=3, rounds=1)
    env.reset(7)
    env.reset()
    for move in record.moves:
        env.step(env.moves.index(move))
    assert list(record.views(1))[-1] == env.view(1)
    assert env.view(1)["scores"] == [-13, -10, -2]
    record.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == SAMPLE.read_text()


@pytest.mark.parametrize("table", TABLES)
def test_a_saved_game_replays_exactly(table, tmp_path):
    played(table).save(tmp_path / "game.json")
    *_, end = load_record(tmp_path / "game.json").views(0)
    assert end == views_on_turn(table)[-1]


def test_the_largest_seed_and_no_moves(tmp_path):
    Record(played("solo").game, 2**64 - 1, 3, [], ["Zoë"]).save(tmp_path / "game.json")
    record = load_record(tmp_path / "game.json")
    assert (record.seed, record.number, record.moves, record.players) == (2**64 - 1, 3, [], ["Zoë"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_again_in_an_editor_is_no_edit(data, encoding, tmp_path):
    text = json.dumps(data, indent=4, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "game.json").write_bytes(text.encode(encoding))
    assert load_record(tmp_path / "game.json").moves == data["moves"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("seed", 8, "edited before move 1"),
        ("number", 0, "edited before move 1"),
        ("players", ["a", "b", "c"], "edited before move 1"),
        ("options", {"players": 3, "rounds": 2}, "edited before move 1"),
        ("scores", [0, -10, -2], "after move 50 the game has [-13, -10, -2]"),
        ("version", 2, "its version is 2"),
        ("format", "other", "not a game record"),
        ("game", "potions/poison-v9", "game must be one of"),
        ("moves", ["poison in 1", 7], "move 2 must be a string"),
        ("moves", ["poison in 1", "nonsense"], "move 2, 'nonsense', is illegal"),
        ("moves", ["poison in 2"], "move 1, 'poison in 2', is not the move that was saved"),
        ("moves", ["poison in 1"], "cut off after move 1 of 50"),
        ("moves", ["done"] * (MAX_MOVES + 1), "move 5,001 is past the limit"),
    ],
)
def test_an_edit_is_refused(data, key, value, cause, tmp_path):
    assert cause in refusal(tmp_path, data | {key: value})


def test_a_move_after_the_end_is_refused(data, tmp_path):
    data["moves"].append("poison in 0")
    assert "move 51, 'poison in 0', is illegal" in refusal(tmp_path, data)


def test_a_record_cannot_name_a_card_file(tmp_path):
    played("solo").save(tmp_path / "game.json")
    data = json.loads((tmp_path / "game.json").read_text())
    data["options"]["cards"] = str(SAMPLE.with_name("cards-v1.csv"))
    assert "options.cards" in refusal(tmp_path, data)


def test_a_cut_file_is_refused_wherever_it_is_cut(tmp_path):
    content = SAMPLE.read_bytes()
    for size in range(40, len(content) - 2, 13):
        assert "cut off" in refusal(tmp_path, content[:size])
    assert "cut off after move 3" in refusal(tmp_path, content[: content.index(b"red 2 in 0") + 4])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b" " * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=["empty", "binary", "nested", "large"],
)
def test_other_files_are_refused(content, cause, tmp_path):
    assert cause in refusal(tmp_path, content)


@settings(max_examples=80)
@given(
    st.sampled_from(sorted(json.loads(SAMPLE.read_text()))),
    st.recursive(
        st.none() | st.floats(2) | st.integers(max_value=-1) | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("players"), inner),
        max_leaves=4,
    ),
)
def test_any_other_value_is_refused_plainly(tmp_path_factory, key, value):
    data = json.loads(SAMPLE.read_text()) | {key: value}
    assert "is refused" in refusal(tmp_path_factory.getbasetemp(), data)


def test_an_illegal_game_is_not_saved(tmp_path):
    with pytest.raises(ValueError, match="move 1, 'done', is illegal"):
        Record(played("solo").game, 0, 0, ["done"]).save(tmp_path / "game.json")
    assert not list(tmp_path.iterdir())
