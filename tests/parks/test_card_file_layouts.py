"""Card files with a cost in several columns, copies or totals, and workbooks."""

import io
import zipfile

import openpyxl
import pytest

from potion_envs.parks.cards import COLOURS, SYMBOLS
from potion_envs.parks.cards.file import cards_to_csv, load_cards, read_card_file

STANDARD = load_cards("standard")
FACTS = ["name", "kind", "biome", "points", "extract"]


@pytest.fixture
def read(tmp_path):
    def read(content):
        if isinstance(content, list):
            content = "\n".join(",".join(map(str, row)) for row in content).encode()
        (tmp_path / "mine").write_bytes(content)
        return read_card_file(tmp_path / "mine")

    return read


def table(headings=("potions",), cells=lambda cost: [" ".join(cost)]):
    """The standard set, with each cost in these columns."""
    rows = [[c.name, c.kind, c.biome or "", c.points, c.extract] for c in STANDARD.cards]
    rows += [["Die", "die", "", "", ""] for _ in STANDARD.dice]
    costs = [card.potions for card in STANDARD.cards] + list(STANDARD.dice)
    return [FACTS + list(headings)] + [r + list(cells(c)) for r, c in zip(rows, costs, strict=True)]


def counts(cost):
    return [cost.count(symbol) or "" for symbol in SYMBOLS]


def beside_list(heading, cell):
    return table(["potions", heading], lambda cost: [" ".join(cost), cell(cost)])


def changed(rows, row, column, value):
    rows = [list(each) for each in rows]
    rows[row][rows[0].index(column)] = value
    return rows


def xlsx(*sheets, change=lambda sheet: None):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets, 1):
        sheet = workbook.create_sheet(f"Tab {number}")
        for row in rows:
            sheet.append(row)
    change(sheet)
    workbook.save(stream)
    return stream.getvalue()


def archive(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return stream.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    content = f'<table:table table:name="Cards">{body}</table:table>'
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": mimetype, "META-INF/manifest.xml": "<m/>", "content.xml": content})


COUNTED = table(SYMBOLS, counts)
TOTALLED = table([*SYMBOLS, "total"], lambda cost: [*counts(cost), len(cost)])
ANY_APART = table(
    ["potions", "any"], lambda cost: [" ".join(s for s in cost if s != "any"), cost.count("any")]
)
SAME = {
    "counts": COUNTED,
    "counts and a total": TOTALLED,
    **{f"a total named {n}": changed(TOTALLED, 0, "total", n) for n in ("cost", "# of potions")},
    **{
        f"counts headed {form}": table([form.format(symbol) for symbol in SYMBOLS], counts)
        for form in ("Cost ({})", "{} potions", "# {}", "{} count")
    },
    "a tick for one": changed(COUNTED, 1, "blue", "x"),
    "one icon apart": ANY_APART,
    "wild for any": changed(ANY_APART, 0, "any", "Wild"),
    "numbered": table([f"Potion {number}" for number in range(1, 7)], list),
    "numbered with dashes": table([f"cost_{n}" for n in range(8)], lambda c: [*c, "-", "-"]),
    "numbered from two": table(["potion", "potion 2"], lambda c: [c[0], " ".join(c[1:])]),
    "numbered beside the list": table(
        ["potions", *(f"potion {n}" for n in range(1, 7))], lambda cost: [" ".join(cost), *cost]
    ),
    "counts beside the list": table(["potions", *SYMBOLS], lambda c: [" ".join(c), *counts(c)]),
    "a tier's sum": beside_list("primary", lambda cost: sum(s in COLOURS[:3] for s in cost)),
    "another cost beside the list": beside_list("cost", lambda cost: 7),
    "the potions' count": beside_list("count", len),
    "a totals row": [*COUNTED, ["Total:", "", "", 117, 18, 30, 30]],
    "a subtotal": [*COUNTED[:16], ["", "", "forest total", 30], *COUNTED[16:]],
    "totals without a label": [*table(), ["", 60, "", 117]],
    "xlsx": xlsx([["Notes"]], [[], ["My cards"], *TOTALLED, ["Sum", "", "", 117]]),
    "merged cells": xlsx(
        changed(table(), 2, "biome", ""), change=lambda sheet: sheet.merge_cells("C2:C16")
    ),
    "ods": ods(table()),
}


@pytest.mark.parametrize("layout", SAME)
def test_every_layout_gives_the_same_set(layout, read):
    assert read(SAME[layout]).card_set == STANDARD


def test_copies(read):
    rows = beside_list("Qty", lambda cost: "")[:-3]
    for row, copies in (1, 3), (2, 0), (61, "x4"):
        rows = changed(rows, row, "Qty", copies)
    cards = read(rows).card_set
    names = ["Chipmunk", "Chipmunk (2)", "Chipmunk (3)", "Red Squirrel"]
    assert [card.name for card in cards.cards[:4]] == names
    assert cards.cards[2].potions == ("blue", "yellow")
    assert cards.dice == STANDARD.dice[:1] * 4
    assert read(cards_to_csv(cards).encode()).card_set == cards


def test_a_card_may_be_named_total(read):
    assert read(changed(COUNTED, 1, "name", "Total")).card_set.cards[0].name == "Total"


FAULTS = {
    "row 2, column 'total': the total is '3', .* has 2": changed(TOTALLED, 1, "total", 3),
    "row 2, column 'red': expected a count": changed(COUNTED, 1, "red", "lots"),
    "row 3, column 'red': expected a count": changed(COUNTED, 2, "red", -1),
    "column 'grean': this holds counts": changed(COUNTED, 0, "green", "grean"),
    "column gray: .* more than once": changed(COUNTED, 0, "white", "grey"),
    "any is both counted here and listed": changed(ANY_APART, 9, "potions", "blue blue any"),
    "differs from the numbered": changed(SAME["numbered beside the list"], 1, "potion 1", "red"),
    "column count: 5 may be a number of copies": beside_list("count", lambda cost: 5),
    "column copies: expected 0 to 120 copies": beside_list("copies", lambda cost: 1.5),
    "at most 120 cards": beside_list("copies", lambda cost: 3),
    "row 2, column kind": changed(COUNTED, 1, "kind", ""),
    "both sheet 'Tab 1' and sheet 'Tab 2'": xlsx(table(), table()),
    "a formula's error": xlsx(changed(COUNTED, 1, "red", "#REF!")),
    "reaches row 2,001": xlsx(table(), change=lambda sheet: sheet.cell(2001, 1, "x")),
    "limit of 10,000,000 bytes": archive({"content.xml": " " * 10_000_001}),
    "not a workbook": archive({"cards.csv": "name"}),
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(50),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults(message, read):
    with pytest.raises(ValueError, match=message):
        read(FAULTS[message])


@pytest.mark.parametrize("name", ["Bär", "Ñandú ¿ñóí¡", "“Elk”…"])
@pytest.mark.parametrize(
    ("encoding", "said"),
    {"utf-8": "UTF-8", "utf-16-be": "UTF-16", "cp1252": "Windows-1252", "mac-roman": "Mac"}.items(),
)
def test_one_accented_name_is_enough(name, encoding, said, read):
    text = cards_to_csv(STANDARD).replace("Elk", name)
    file = read(text.replace("\n", "\r" if said == "Mac" else "\n").encode(encoding))
    assert file.card_set.cards[12].name == name
    assert said in file.form
