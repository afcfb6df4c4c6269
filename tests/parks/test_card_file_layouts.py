"""Card files with a cost in several columns, copies or totals, and workbooks."""

import io
import zipfile
from dataclasses import replace

import openpyxl
import pytest

from potion_envs.parks.cards import COLOURS, SYMBOLS
from potion_envs.parks.cards.file import cards_to_csv, load_cards, read_card_file

STANDARD = load_cards("standard")
FACTS = ["name", "kind", "biome", "points", "extract"]
ODS_NAMESPACES = (
    'xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0" '
) + " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
    for prefix in ("office", "style", "table", "text")
)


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


def rewritten(workbook, old, new):
    """As a program other than openpyxl would have saved it."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as zipped:
        members = {name: zipped.read(name).decode() for name in zipped.namelist()}
    assert any(old in text for text in members.values())
    return archive({name: text.replace(old, new) for name, text in members.items()})


def strict(workbook):
    for part in ("officeDocument", "spreadsheetml", "drawingml"):
        usual = f"schemas.openxmlformats.org/{part}/2006"
        workbook = rewritten(workbook, usual, f"purl.oclc.org/ooxml/{part}")
    workbook = rewritten(workbook, "<workbook ", '<workbook conformance="strict" ')
    return rewritten(workbook, "<workbookPr/", '<workbookPr dateCompatibility="0"/')


def ods(*sheets, last_rows=""):
    """A cell that starts with < is written as it is. The second of three sheets is hidden."""

    def cell(text):
        return text if str(text)[:1] == "<" else ods_cell(text)

    content = (
        '<office:automatic-styles><style:style style:name="Tab 2 of 3" style:family="table">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        "<office:body><office:spreadsheet>"
    )
    for number, rows in enumerate(sheets, 1):
        body = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
        names = f'table:name="Tab {number}" table:style-name="Tab {number} of {len(sheets)}"'
        content += f"<table:table {names}>{body}{last_rows}</table:table>"
    content += "</office:spreadsheet></office:body>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": f"<office:document-content {ODS_NAMESPACES}>{content}"
            "</office:document-content>",
            "styles.xml": f"<office:document-styles {ODS_NAMESPACES}/>",
        }
    )


def ods_cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def merged_in_ods(rows, column, top, bottom):
    text = rows[top][rows[0].index(column)]
    span = f'table:number-rows-spanned="{bottom - top + 1}"'
    rows = changed(rows, top, column, ods_cell(text, span))
    for row in range(top + 1, bottom + 1):
        rows = changed(rows, row, column, "<table:covered-table-cell/>")
    return rows


FORMULA = xlsx(changed(table(), 1, "extract", "=A1"))
NO_RESULT = '<c r="E2"><f>A1</f><v></v></c>'
ODS_FORMULA = '<table:table-cell table:formula="of:=A1"/>'
FAR_SPACE = (
    '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    '<table:table-row><table:table-cell table:number-columns-repeated="25"/>'
    f"{ods_cell('<text:s/>')}</table:table-row>"
)
LONG = [[f"Game {number}", number] for number in range(2100)]
NO_DICE, FACES = table()[:-4], STANDARD.dice
DICE_SHEETS = {
    "in a list": [["die", "faces"], *([number, " ".join(d)] for number, d in enumerate(FACES))],
    "bare faces": FACES,
    "a column each": [["Die 1", "Die 2", "Die 3", "Die 4"], *zip(*FACES, strict=True)],
}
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
    "Strict Open XML": strict(xlsx([["Notes"]], table())),
    "ods": ods(table()),
    "merged cells in ods": ods(merged_in_ods(table(), "biome", 1, 15)),
    "a merged count in ods": ods(merged_in_ods(COUNTED, "red", 2, 4)),
    "a hidden sheet in ods": ods(table(), table(), [["Notes"]]),
    "a number, a note and spaces in ods": ods(
        changed(
            changed(
                table(), 1, "points", ods_cell("one", 'office:value-type="float" office:value="1"')
            ),
            2,
            "name",
            "<table:table-cell><office:annotation><text:p>Shy</text:p></office:annotation>"
            "<text:p>Wood<text:s/><text:span>Mouse</text:span></text:p></table:table-cell>",
        )
    ),
    "a formula's result": rewritten(FORMULA, NO_RESULT, '<c r="E2" t="b"><f>A1</f><v>1</v></c>'),
    "a formula's empty result": rewritten(
        xlsx(changed(table(), 2, "extract", "=A1")), '<c r="E3">', '<c r="E3" t="str">'
    ),
    "formulas that are not read": xlsx(
        [["#REF!", "=A1"]], [*beside_list("notes", lambda cost: "=A1"), ["Total", "", "", "=A1"]]
    ),
    "a long unrelated sheet": xlsx(LONG, table()),
    "a long unrelated sheet in ods": ods(LONG, table()),
    "a wide unrelated sheet": xlsx([list(range(300))], table()),
    "a list of colours beside the built-in dice": xlsx([[c] for c in COLOURS], NO_DICE),
    "spare dice": xlsx(FACES, table()),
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


def with_column(heading, cells, rows=NO_DICE):
    """As the first column."""
    return [[cell, *row] for cell, row in zip([heading, *cells], rows, strict=False)]


def as_csv(rows):
    return rows


@pytest.mark.parametrize("saved", [as_csv, xlsx, ods])
@pytest.mark.parametrize(
    "heading", ["Number", "Frequency", "No.", "#", "# in deck", "How many", "Card count", "amount"]
)
@pytest.mark.parametrize("others", [1, ""])
def test_copies_under_a_heading_that_could_mean_ids(heading, others, saved, read):
    rows = with_column(heading, [2, 0, *[others] * 58])
    file = read(saved(with_column("Nr", range(60), rows)))
    names = ["Chipmunk", "Chipmunk (2)", "Red Squirrel"]
    assert [card.name for card in file.card_set.cards[:3]] == names
    assert (len(file.card_set.cards), file.ignored) == (60, ["'Nr'"])


IDS = {
    "numbers": range(1, 61),
    "with a sign": [f"#{number}" for number in range(60)],
    "codes": [f"A{number}" for number in range(60)],
    "from 1 in each biome": [*range(1, 16)] * 4,
}


@pytest.mark.parametrize("ids", IDS)
def test_ids_are_ignored(ids, read):
    file = read(with_column("Number", IDS[ids]))
    assert (file.card_set, file.ignored, file.commented_out) == (STANDARD, ["'Number'"], [])


ORDERS = {
    "name first": table(),
    "counted": COUNTED,
    "reversed": [row[::-1] for row in table()],
    "points first": [[row[3], *row[:3], *row[4:]] for row in table()],
    "an empty column first": with_column("", [""] * 60),
}


@pytest.mark.parametrize("saved", [as_csv, xlsx, ods])
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("mark", ["# ", "#", "## ", "// "])
def test_a_card_that_is_commented_out_is_left_out_and_listed(mark, order, saved, read):
    rows = ORDERS[order]
    for column in (rows[0][0], "name"):
        file = read(saved(changed(rows, 1, column, f"{mark}{rows[1][rows[0].index(column)]}")))
        assert file.card_set.cards == STANDARD.cards[1:]
        (listed,) = file.commented_out
        assert "row 2 " in listed and "Chipmunk" in listed


@pytest.mark.parametrize("name", ["Total", "#12 Chipmunk", "Chipmunk #2", "#NAME?"])
def test_a_name_may_look_like_something_else(name, read):
    assert read(changed(COUNTED, 1, "name", name)).card_set.cards[0].name == name


@pytest.mark.parametrize("name", ["# Chipmunk", "#", "// Chipmunk", "'#x"])
def test_an_export_keeps_a_name_that_looks_like_a_comment(name, read):
    cards = replace(STANDARD, cards=(replace(STANDARD.cards[0], name=name), *STANDARD.cards[1:]))
    assert read(cards_to_csv(cards).encode()).card_set == cards


FAULTS = {
    "row 2, column 'total': the total is '3', .* has 2": changed(TOTALLED, 1, "total", 3),
    "row 2, column 'red': expected a count": changed(COUNTED, 1, "red", "lots"),
    "row 3, column 'red': expected a count": changed(COUNTED, 2, "red", -1),
    "column 'grean': this holds counts": changed(COUNTED, 0, "green", "grean"),
    "column gray: .* more than once": changed(COUNTED, 0, "white", "grey"),
    "any is both counted here and listed": changed(ANY_APART, 9, "potions", "blue blue any"),
    "differs from the numbered": changed(SAME["numbered beside the list"], 1, "potion 1", "red"),
    "column 'count': this may be a number of copies": beside_list("count", lambda cost: 5),
    "column 'amount': this may be": changed(beside_list("amount", len)[:25], 1, "amount", 3),
    "column 'Frequency': this may be": with_column("Frequency", ["common", "rare"] * 30),
    "column 'No': this may be": with_column("No", [1, *range(1, 60)]),
    "column 'Freq': this may be": with_column("N", [2] * 60, with_column("Freq", [1] * 60)),
    "row 3, column 'id': '#1' may comment": with_column("id", [0, "#1", *range(2, 60)]),
    "row 2, column points: .*'#REF!'": changed(ORDERS["points first"], 1, "points", "#REF!"),
    "row 1 stands above the header": [table()[1], table()[0], *table()[2:]],
    "column copies: expected 0 to 120 copies": beside_list("copies", lambda cost: 1.5),
    "at most 120 cards": beside_list("copies", lambda cost: 3),
    "row 2, column kind": changed(COUNTED, 1, "kind", ""),
    "both sheet 'Tab 1' and sheet 'Tab 2'": xlsx(table(), table()),
    "a formula's error": xlsx(changed(COUNTED, 1, "red", "#REF!")),
    "row 2, column 'red': .* a formula's error": ods(
        changed(COUNTED, 1, "red", ods_cell("#REF!", 'calcext:value-type="error"'))
    ),
    "row 2, column extract: the formula has no stored result": FORMULA,
    "column extract: the formula": rewritten(FORMULA, "<v></v>", "<v>0</v>"),
    "row 2, column 'blue': the formula": ods(
        changed(COUNTED, 1, "blue", ODS_FORMULA.replace("/>", ' office:value-type="float"/>'))
    ),
    "column 'red': the formula": ods(changed(COUNTED, 1, "red", ODS_FORMULA)),
    "row 1, .*the formula": xlsx(beside_list("=A1", lambda cost: 2)),
    "row 2001: sheet 'Tab 1' passes the limit of 2,000 rows": ods(table() + LONG),
    "row 2: .* 200 columns": xlsx(table(), change=lambda sheet: sheet.cell(2, 900, "x")),
    "limit of 30,000,000 bytes": archive({"content.xml": " " * 30_000_001}),
    "not a workbook": archive({"cards.csv": "name"}),
    "it has no sheet": rewritten(xlsx(table()), "officeDocument/2006/relationships", "other"),
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(50),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults(message, read):
    with pytest.raises(ValueError, match=message):
        read(FAULTS[message])


@pytest.mark.parametrize("layout", DICE_SHEETS)
@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_dice_on_another_sheet_are_not_dropped(workbook, layout, read):
    with pytest.raises(ValueError, match="sheet 'Tab 2' seems to hold dice"):
        read(workbook(NO_DICE, DICE_SHEETS[layout]))


@pytest.mark.slow
def test_a_space_in_a_far_cell_changes_nothing(read):
    far = xlsx(table(), change=lambda sheet: sheet.cell(2**20, 26, " "))
    assert read(far).card_set == read(ods(table(), last_rows=FAR_SPACE)).card_set == STANDARD


def test_a_workbook_may_be_larger_than_a_csv_file(tmp_path):
    (file := tmp_path / "mine.xlsx").write_bytes(xlsx(table()))
    with zipfile.ZipFile(file, "a") as zipped:
        zipped.writestr("xl/media/picture.png", bytes(300_000))
    assert load_cards(file) == STANDARD


def test_excels_extensions_bring_no_warning(read, recwarn):
    drop_down = '<extLst><ext uri="{CCE6A557-97BC-4B89-ADB6-D9C93CAAB3DF}"/></extLst></worksheet>'
    assert read(rewritten(xlsx(table()), "</worksheet>", drop_down)).card_set == STANDARD
    assert not recwarn.list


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
