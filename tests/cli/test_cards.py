"""`potions cards`"""

from typer.testing import CliRunner

from potion_cli.main import app
from potion_envs.parks.cards.file import load_cards


def potions(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def test_export_writes_a_set_that_check_summarises(tmp_path):
    file = tmp_path / "mine.csv"
    assert potions("cards", "export", file, "--cards", "hard").exit_code == 0
    assert load_cards(file) == load_cards("hard")
    checked = potions("cards", "check", file, "--games", 6)
    assert checked.exit_code == 0
    assert all(word in checked.stdout for word in ("60 cards", "wetland", "heuristic"))
    assert "CSV in ASCII" in checked.stdout
    assert "rescue" not in checked.stdout


def test_check_lists_what_is_commented_out_and_says_that_co_op_cannot_rescue(tmp_path):
    file = tmp_path / "mine.csv"
    potions("cards", "export", file)
    text = file.read_text().replace("Chipmunk", "# Chipmunk")
    file.write_text(text.replace("experiment,,3", "experiment,,2"))
    said = potions("cards", "check", file, "--games", 1).stdout
    assert "Commented out: row 2 ('# Chipmunk')" in said
    assert "59 cards" in said
    assert "no 3-point experiment to rescue with" in said


def test_balance_gives_tables_json_and_a_plot(tmp_path):
    file, out = tmp_path / "mine.csv", tmp_path / "out"
    potions("cards", "export", file)
    file.write_text("\n".join(file.read_text().replace("Chipmunk", "$\\x$").splitlines()[:25]))
    words = "cards", "balance", file, "--games", 60, "--agent", "greedy", "--players", 2
    printed = potions(*words, "--out", out).stdout
    assert all(word in printed for word in ("$\\x$", "conjurer", "first", "Outliers"))
    assert "third" not in printed
    assert {each.name for each in out.iterdir()} == {"balance.json", "balance.png"}
    assert potions(*words, "--json").stdout == (out / "balance.json").read_text()


def test_export_keeps_an_existing_file(tmp_path):
    (tmp_path / "mine.csv").write_text("an evening's typing")
    assert "already exists" in potions("cards", "export", tmp_path / "mine.csv").stderr
    assert (tmp_path / "mine.csv").read_text() == "an evening's typing"


def test_export_writes_no_csv_under_a_workbooks_name(tmp_path):
    for name in ("mine.xlsx", "mine.ODS"):
        done = potions("cards", "export", tmp_path / name)
        assert (done.exit_code, "mine.csv" in done.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


def test_check_names_the_row_and_the_cause(tmp_path):
    file = tmp_path / "mine.csv"
    potions("cards", "export", file)
    file.write_text(file.read_text().replace("blue yellow", "blue mauve", 1))
    checked = potions("cards", "check", file)
    assert checked.exit_code == 2
    assert "row 2" in checked.stderr
    assert "mauve" in checked.stderr


def test_check_names_the_encoding_the_ignored_columns_and_the_dearest_cards(tmp_path):
    file = tmp_path / "mine.csv"
    potions("cards", "export", file, "--cards", "standard")
    text = file.read_text().replace("card file version 1", "artist")
    text = text.replace("blue yellow,", "7 blue,Zoë", 1).replace("red blue,", "6 red,", 1)
    file.write_text(text, encoding="cp1252")
    said = potions("cards", "check", file, "--games", 1).stdout
    assert "CSV in Windows-1252\nIgnored columns: 'artist'\n" in said
    assert "only Resourceful can pay for Chipmunk\n" in said
