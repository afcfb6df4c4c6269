"""Card files: the built-in sets, the forms that a file may take, and its faults."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import pytest

from potion_envs.parks.cards import Card
from potion_envs.parks.cards.cells import read_potions
from potion_envs.parks.cards.file import MAX_FILE_BYTES, cards_to_csv, load_cards
from potion_envs.parks.cards.named import BUILT_IN

SAMPLE = Path(__file__).parents[1] / "samples" / "cards-v1.csv"
HEADER = "name,kind,biome,points,extract,potions"
FILLER = [f"Vole {number},animal,forêt,1,no,red blue" for number in range(24)]
CLEAN = "\n".join([HEADER, "Fox,animal,forêt,2,yes,red red gray", *FILLER]) + "\n"
DIE = "Die,die,,,,red x6"


@pytest.fixture
def load(tmp_path):
    def load(content):
        file = tmp_path / "mine.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_cards(file)

    return load


def with_rows(*rows, header=HEADER):
    return "\n".join([header, *rows, *FILLER])


def each_line(change):
    return "\n".join(",".join(change(line.split(","))) for line in CLEAN.splitlines())


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_sets(name, load):
    cards = load_cards(name)
    assert Counter(card.kind for card in cards.cards) == {"animal": 45, "experiment": 15}
    assert cards.biomes == ("forest", "desert", "wetland")
    assert cards.dice[3] == ("purple", "green", "orange", "white", "gray", "black")
    assert load_cards(name) is cards
    assert load(cards_to_csv(cards)) == cards


def test_hard_animals_are_dearer():
    assert load_cards("standard").cards[0].potions == ("blue", "yellow")
    assert load_cards("hard").cards[0].potions == ("blue", "yellow", "any-primary")


def test_version_1_sample():
    cards = load_cards(SAMPLE)
    icons = ("any-primary", "any-secondary", "any-specialty", "any")
    assert cards.cards[:3] == (
        Card("Émeraude Newt", "animal", "río", 0, True, ("red", "red", "gray")),
        Card('Fox, "the Quick"', "animal", "salt marsh", 20, False, icons),
        Card("=Trial", "experiment", None, 3, False, ("blue",) * 8),
    )
    assert cards.dice[0] == ("red", "blue", "yellow", "any-primary", "any-primary", "any")
    assert cards_to_csv(cards) == SAMPLE.read_text(encoding="utf-8")


def test_a_file_without_dice_gets_the_built_in_ones(load):
    assert load(CLEAN).dice == load_cards("standard").dice


FORMS = {
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in ";\t|"},
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "Macintosh": CLEAN.replace("\n", "\r").encode("mac-roman"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "decomposed accents": CLEAN.replace("ê", "e\u0302", 3),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "My cards; typed in May, by name\n\n" + CLEAN,
    **{
        f"title {title} in {encoding}": f"{title}\n{CLEAN}".encode(encoding)
        for title in ("Parks & Potions™", "© ½ €", "¿¡…")
        for encoding in ("utf-8", "utf-16-le", "cp1252")
    },
    "empty rows": CLEAN.replace("\n", "\n\n , ,,,,\n"),
    "comment": CLEAN.replace("Vole 3,", "# the rest\nVole 3,"),
    "header again": CLEAN.replace("Vole 3,", f"{HEADER}\nVole 3,"),
    "stray spaces": each_line(lambda cells: [f" {cell}\u00a0\u200b" for cell in cells]),
    "spaces round quotes": each_line(lambda cells: [f' "{cell}" ' for cell in cells]),
    "capitals": each_line(lambda cells: [cells[0], *map(str.upper, cells[1:])]),
    "columns reversed": each_line(reversed),
    "extra columns": each_line(lambda cells: ["", "type", *cells, '"a, b\nc"']),
    "other headings": CLEAN.replace(HEADER, "Card Name,Type,Habitat,Points (VP),Extract?,Cost"),
    "bare commas": CLEAN.replace("red red gray", "red, red, gray"),
    "bare commas in an export": CLEAN.replace("red red", "red,red").replace(
        HEADER, HEADER + ",card file version 1"
    ),
    **{
        f"points {points}": CLEAN.replace(",2,", f",{points},")
        for points in ("2.0", '"2,00"', "+2", "2 pts", "2.00E+00", "\uff12")
    },
    **{f"yes as {yes}": CLEAN.replace("yes", yes) for yes in ("Y", "TRUE", "x", "1", "1.0")},
    **{f"no as {no!r}": CLEAN.replace(",no,", f",{no},") for no in ("", "FALSE", "0", "-")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_set(form, load):
    cards = load(FORMS[form])
    assert cards.cards[0] == Card("Fox", "animal", "forêt", 2, True, ("red", "red", "gray"))
    assert cards == load(CLEAN)


@pytest.mark.parametrize(
    ("cell", "potions"),
    [
        ("Grey", "gray"),
        ("Any Primary Any Color", "any-primary any"),
        ("any any_secondary", "any any-secondary"),
        ("any red", "any red"),
        ("2 any speciality", "any-specialty any-specialty"),
        ("red+blue; green & black and white", "red blue green black white"),
        ("2 red blue", "red red blue"),
        ("2 red 1 blue", "red red blue"),
        ("red 2 blue 1", "red red blue"),
        ("red x2 blue", "red red blue"),
        ("red x 2 blue", "red red blue"),
        ("redx2 blue", "red red blue"),
        ("red (2) blue", "red red blue"),
        ("blue 2x red", "red red blue"),
        ("blue, 2 red potions", "red red blue"),
        ("2 \N{MULTIPLICATION SIGN} reds", "red red"),
    ],
)
def test_spellings_of_potions(cell, potions):
    assert sorted(read_potions(cell)) == sorted(potions.split())


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        (",animal,sea,1,no,red", "name", "needs a name"),
        ("F" * 61 + ",animal,sea,1,no,red", "name", "limit of 60"),
        ("\x1b[31mFox,animal,sea,1,no,red", "name", "U+001B"),
        ("Fox\u202e,animal,sea,1,no,red", "name", "U+202E"),
        ('"Fox,animal,sea,1,no,red', "name", "quotation mark is not closed"),
        ("Fox,plant,sea,1,no,red", "kind", "'plant'"),
        ("Fox,,sea,1,no,red", "kind", "delete the row"),
        ("Fox,animal,,1,no,red", "biome", "needs a biome"),
        ("Test,experiment,sea,1,no,red", "biome", "has no biome"),
        ("Fox,animal,sea,,no,red", "points", "an empty cell"),
        ("Fox,animal,sea,1.5,no,red", "points", "'1.5'"),
        ("Fox,animal,sea,1.000,no,red", "points", "'1.000'"),
        ("Fox,animal,sea,21,no,red", "points", "0 to 20 points, not 21"),
        ("Fox,animal,sea,-1,no,red", "points", "not -1"),
        ("Fox,animal,sea,1,2,red", "extract", "yes or no"),
        ("Test,experiment,,1,yes,red", "extract", "no extract"),
        ("Fox,animal,sea,1,no", "potions", "1 to 8 potions, not 0"),
        ("Fox,animal,sea,1,no,8 red blue", "potions", "not 9"),
        ("Fox,animal,sea,1,no,red pink", "potions", "'pink'"),
        ("Fox,animal,sea,1,no,red/blue", "potions", "not a potion"),
        ("Fox,animal,sea,1,no,-2 red", "potions", "not a potion"),
        ("Fox,animal,sea,1,no,red 2 blue", "potions", "ambiguous"),
        ("Fox,animal,sea,1,no,2 red x2", "potions", "belongs to no potion"),
        ("Fox,animal,sea,1,no,0 red blue", "potions", "1 to 8, not '0'"),
        ("Fox,animal,sea,1,no,99999999999 red", "potions", "a count of potions"),
        ("Fox,animal,sea,1,no," + "red " * 60, "potions", "limit of 200"),
        ("Die,die,,,,red x5", "potions", "6 faces, not 5"),
        ("Die,die,sea,,,red x6", "biome", "no biome"),
        ("Die,die,,1,,red x6", "points", "no points"),
        ("Die,die,,,yes,red x6", "extract", "no extract"),
    ],
)
def test_a_fault_names_the_file_row_column_and_cause(row, column, cause, load):
    with pytest.raises(ValueError, match=rf"mine\.csv: row 4, column {column}: ") as error:
        load("My cards\n\n" + with_rows(row))
    assert cause in str(error.value)
    assert str(error.value).isprintable()


def test_every_typo_is_listed_and_nothing_that_only_follows_from_one(load):
    rows = "Fox,anmial,sea,1,yse,red", "Elk,animal,sea,25,no,rde", "Owl,animal,a,1,no," + "b" * 201
    with pytest.raises(ValueError) as error:
        load("\n".join([HEADER, *rows, "Elk,animal,sea,1,no,red", *FILLER[4:]]))
    places = [re.search(r"csv: row (\d), column (\w+)", x) for x in str(error.value).splitlines()]
    assert sorted(" ".join(place.groups()) for place in places) == [
        *("2 extract", "2 kind", "3 points", "3 potions", "4 potions", "5 name")
    ]


def test_a_long_list_of_faults_is_cut_short(load):
    with pytest.raises(ValueError, match=r"row 22, column potions: .*\n.*and 4 more$"):
        load(CLEAN.replace("blue", "bleu"))


FAULTS = {
    "file is empty": "",
    "no header found": "\n".join(FILLER),
    "row 1, column points: missing": CLEAN.replace("points", "value"),
    "row 1, column name: .* more than once": with_rows(header=HEADER + ",Name"),
    "row 1, column 2: this is card file version 2": "title,Card File Version 2\n",
    "row 3, column name: 'Vole 0' is already .* row 2": with_rows("VOLE  0,animal,a,1,no,red"),
    "row 24, .*24 to 120 cards, not 23": "\n".join([HEADER, *FILLER[1:]]),
    "row 122, .*at most 120 cards": with_rows(*(f"{n},animal,a,1,no,red" for n in range(97))),
    "row 7, column biome: .*at most 5": with_rows(*(f"{n},animal,{n},1,no,red" for n in range(5))),
    "needs animals": with_rows().replace("animal,forêt", "experiment,"),
    "row 4, .*4 dice, not 3": with_rows(*[DIE] * 3),
    "row 6, .*4 dice, and this is one more": with_rows(*[DIE] * 5),
    "row 2, column potions: 'blue' in the next column": with_rows(
        "Fox,animal,sea,1,no,red, blue", header=HEADER + ",notes"
    ),
    "row 2, column 8: .*more cells": with_rows("Fox,animal,a,1,,red,b,c", header=HEADER + ",notes"),
    "row 26, column 'notes': a quotation mark": (
        with_rows(header=HEADER + ",notes") + '\nFox,animal,a,1,no,red,"sly\nElk,animal,a,1,no,red'
    ),
    "row 2: a cell is far too long": with_rows("x" * 200_000),
    "workbook": b"PK\x03\x04" + bytes(50),
    "row 2, column name: .*U\\+0000": CLEAN.replace("Fox", "F\0x"),
    "not text": bytes(range(32)) * 9,
    "larger than the limit of 250,000 bytes": CLEAN + " " * MAX_FILE_BYTES,
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_of_a_whole_file(message, load):
    with pytest.raises(ValueError, match=rf"mine\.csv.*{message}"):
        load(FAULTS[message])


@pytest.mark.parametrize("source", ["standrad", Path("hard"), "", "a\0b", None, 3])
def test_an_unknown_source_lists_the_choices(source):
    with pytest.raises(ValueError, match="'standard', 'hard' or the path"):
        load_cards(source)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(ValueError, match="is not a file"):
        load_cards(tmp_path)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "a;=1", 'a; "=1"'])
def test_an_export_holds_no_formula(name, load):
    typed = "'" + name if name[0] == "'" else name
    cell = '"' + typed.replace('"', '""') + '"'
    cards = load(with_rows(f"{cell},animal,{cell},1,no,red"))
    assert cards.cards[0].name == name
    text = cards_to_csv(cards)
    assert load(text) == cards
    for separator in ",;":
        for row in csv.reader(io.StringIO(text), delimiter=separator):
            assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in row)
