"""A card file as a table: its encoding, separator, header and version."""

import codecs
import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from potion_envs.parks.cards.builder import quoted
from potion_envs.parks.cards.cells import KINDS, lists_potions

VERSION = 1
COLUMNS = ("name", "kind", "biome", "points", "extract", "potions")
MAX_CELL_LENGTH = 200
MAX_TITLE_ROWS = 50

# A column's own name comes first, and wins over the others, which may then head extra columns.
_HEADINGS = {
    "name": ("name", "names", "cardname", "card"),
    "kind": ("kind", "kinds", "cardkind", "cardtype", "type"),
    "biome": ("biome", "biomes", "habitat"),
    "points": ("points", "point", "pts", "vp"),
    "extract": ("extract", "extracts"),
    "potions": ("potions", "potion", "cost", "requirements"),
}
_SEPARATORS = ",;\t|"
_VERSION_MARK = re.compile(r"card[ _-]?file[ _-]?version[ _-]?([0-9]{1,9})", re.IGNORECASE)
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad]")
# A cell also starts after a semicolon, to a spreadsheet that expects those as separators.
_CELL_START, _FORMULA = r"(?:^|(?<=;))", r"""(?=['" ]*[-=+@])"""


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]

    def place(self, column: str) -> str:
        return f"row {self.number}, column {column}"


class _Line(NamedTuple):
    number: int
    cells: list[str]


class _Header(NamedTuple):
    line: _Line
    separator: str
    positions: dict[str, int]


def write_table(rows: Iterable[Sequence[str]]) -> str:
    """The version heads an empty column, where sorting and deleting rows cannot lose it."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow([*COLUMNS, f"card file version {VERSION}"])
    for row in rows:
        writer.writerow([*(re.sub(_CELL_START + _FORMULA, "'", cell) for cell in row), ""])
    text = stream.getvalue()
    # Without the mark, Excel takes UTF-8 for its local encoding.
    return text if text.isascii() else "\ufeff" + text


def read_table(data: bytes) -> Iterator[Row]:
    """The rows below the header, without those that are empty, comments or the header again."""
    text = _decode(data)
    header = _find_header(text)
    for line in _lines(text, header.separator):
        _refuse_swallowed_rows(line, header)
        if _positions(line) == header.positions:
            _refuse_newer_version(line)
        elif line.number > header.line.number and not _is_comment(line):
            yield _row(line, header)


def _decode(data: bytes) -> str:
    if data.startswith(_WORKBOOK_MARKS):
        raise ValueError("this is a workbook or an archive; save the sheet as CSV")
    try:
        # Ctrl-Z ends the files of some old programs.
        text = data.decode(_encoding(data)).removesuffix("\x1a")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, errors="ignore")
        raise _not_text(before, "a byte that does not fit the file's encoding") from None
    if "\0" in text:
        raise _not_text(text.partition("\0")[0], "a NUL character")
    return text


def _not_text(before: str, cause: str) -> ValueError:
    line = len(re.findall(r"\r\n?|\n", before)) + 1
    return ValueError(f"line {line} holds {cause}; save the file as CSV in UTF-8")


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) // 4:
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    # A file that is partly UTF-8 must be wholly so, or one biome could read as two.
    if not data.decode(errors="ignore").isascii():
        return "utf-8"
    # Only Excel's "CSV (Macintosh)" ends its lines with a bare carriage return.
    return "cp1252" if b"\n" in data else "mac-roman"


def _lines(text: str, separator: str) -> Iterator[_Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if _tidy("".join(cells)):
                yield _Line(number, cells)
    except csv.Error:
        raise ValueError(
            f"row {number + 1}: a cell is far too long, or a quotation mark is not closed"
        ) from None


def _tidy(cell: str) -> str:
    return " ".join(_INVISIBLE.sub("", cell).split())


def _find_header(text: str) -> _Header:
    candidates = []
    for separator in _SEPARATORS:
        for line in itertools.islice(_lines(text, separator), MAX_TITLE_ROWS + 1):
            _refuse_newer_version(line)
            candidates.append(_Header(line, separator, _positions(line)))
            if len(candidates[-1].positions) == len(COLUMNS):
                _refuse_repeated_columns(candidates[-1])
                return candidates[-1]
    if not candidates:
        raise ValueError("the file is empty")
    nearest = max(candidates, key=lambda header: len(header.positions))
    needed = f"a header names the columns {', '.join(COLUMNS)}"
    if len(nearest.positions) < 2:
        raise ValueError(f"no header found; {needed}, parted by commas, semicolons or tabs")
    missing = ", ".join(column for column in COLUMNS if column not in nearest.positions)
    raise ValueError(f"row {nearest.line.number}, column {missing}: missing; {needed}")


def _headings(line: _Line) -> list[str]:
    """Each cell's letters and digits, less any remark in brackets."""
    return [re.sub(r"\([^()]*\)|[\W_]", "", cell.lower()) for cell in line.cells]


def _positions(line: _Line) -> dict[str, int]:
    headings = _headings(line)
    return {
        column: headings.index(spelling)
        for column, spellings in _HEADINGS.items()
        for spelling in reversed(spellings)
        if spelling in headings
    }


def _refuse_repeated_columns(header: _Header) -> None:
    headings = _headings(header.line)
    for column, position in header.positions.items():
        if headings.count(headings[position]) > 1:
            raise ValueError(
                f"row {header.line.number}, column {column}: the header names it more than once"
            )


def _refuse_newer_version(line: _Line) -> None:
    for position, cell in enumerate(line.cells):
        if (mark := _VERSION_MARK.search(_tidy(cell))) and int(mark[1]) > VERSION:
            raise ValueError(
                f"row {line.number}, column {position + 1}: this is card file version {mark[1]}, "
                f"and this Potion Zoo reads up to version {VERSION}; upgrade potion-zoo"
            )


def _refuse_swallowed_rows(line: _Line, header: _Header) -> None:
    """An open quotation mark, even in a column that is ignored, takes in the cards below it."""
    for position, cell in enumerate(line.cells):
        for inner_line in cell.splitlines()[1:]:
            inner = [word.strip(' "').lower() for word in inner_line.split(header.separator)]
            if len(inner) >= len(COLUMNS) and not KINDS.keys().isdisjoint(inner):
                raise ValueError(
                    f"row {line.number}, column {_column_name(position, header)}: "
                    "a quotation mark is not closed"
                )


def _column_name(position: int, header: _Header) -> str:
    names = {at: column for column, at in header.positions.items()}
    return names.get(position, str(position + 1))


def _is_comment(line: _Line) -> bool:
    first, *others = filter(None, map(_tidy, line.cells))
    return first.startswith("#") and not others


def _row(line: _Line, header: _Header) -> Row:
    cells = [_tidy(cell) for cell in line.cells]
    cells += [""] * (len(header.line.cells) - len(cells))
    row = Row(line.number, {column: cells[at] for column, at in header.positions.items()})
    row.cells["potions"] = _potions_cell(row, cells, header)
    for column, cell in row.cells.items():
        if len(cell) > MAX_CELL_LENGTH:
            raise ValueError(
                f"{row.place(column)}: {quoted(cell)} is longer than the limit of "
                f"{MAX_CELL_LENGTH} characters for a cell"
            )
        row.cells[column] = re.sub(_CELL_START + "'" + _FORMULA, "", cell)
    return row


def _potions_cell(row: Row, cells: list[str], header: _Header) -> str:
    """Potions typed with bare separators between them run on into the next cells."""
    start = header.positions["potions"]
    titled = [
        position
        for position, cell in enumerate(map(_tidy, header.line.cells))
        if cell and not _VERSION_MARK.fullmatch(cell)
    ]
    if start == titled[-1]:
        return ", ".join(filter(None, cells[start:]))
    advice = "put plus signs between potions, and quotation marks round a cell with a separator"
    if lists_potions(cells[start + 1][:MAX_CELL_LENGTH]) and (
        start + 1 not in header.positions.values()
    ):
        raise ValueError(
            f"{row.place('potions')}: {quoted(cells[start + 1])} in the next column may be one "
            f"of this row's potions; move that column, or {advice}"
        )
    if any(cells[len(header.line.cells) :]):
        raise ValueError(
            f"{row.place(str(len(header.line.cells) + 1))}: "
            f"the row has more cells than the header; {advice}"
        )
    return cells[start]
