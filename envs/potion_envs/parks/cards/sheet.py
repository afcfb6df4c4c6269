"""A card file as a table: its header, its version, and the rows that hold cards or dice."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from potion_envs.parks.cards import DICE, FACES
from potion_envs.parks.cards.builder import Faults, quoted, tidy
from potion_envs.parks.cards.cells import KINDS, MAX_CELL_LENGTH, potions_in
from potion_envs.parks.cards.columns import COLUMNS, Columns, columns_of, key_of, repeated_column
from potion_envs.parks.cards.grid import Grid, grids_of
from potion_envs.parks.cards.workbook import FAILED, MAX_COLUMNS, MAX_ROWS, UNCOMPUTED, Line
from potion_envs.util.checks import InputError

VERSION = 1
MAX_TITLE_ROWS = 50

_VERSION_MARK = re.compile(r"card[ _-]?file[ _-]?version[ _-]?([0-9]{1,9})", re.IGNORECASE)
# A cell also starts after a semicolon, to a spreadsheet that expects those as separators.
_CELL_START = r"(?:^|(?<=;))"
_FORMULA_OR_COMMENT = r"""(?=['" ]*(?:[-=+@]|//|#(?![0-9])))"""
# Not a spreadsheet's error, such as #REF! or #N/A.
_COMMENT = re.compile(r"//|#(?![^a-z #]+[!?]$|N/?[ADV]$)")
_SURE_COMMENT = re.compile(r"//|#(?:[ #]|$)")
_TOTALS_LABEL = re.compile(r"(?:.*totals?|sums?|averages?|mean)(?:[0-9]*cards)?[0-9]*")
_DICE_WORD = re.compile(r"\b(?:die|dice)(?![a-z])", re.IGNORECASE)
_FIGURE = re.compile(r"[0-9.,]*")
_ADVICE = "put plus signs between potions, and quotation marks round a cell with a separator"


class Header(NamedTuple):
    grid: Grid
    number: int
    headings: list[str]  # the version's is empty
    columns: Columns

    def place(self, row: int, column: str | int) -> str:
        """A cell, for a message."""
        if isinstance(column, int):
            names = {at: quoted(heading) for at, heading in enumerate(self.headings) if heading}
            names |= {at: name for name, at in self.columns.named.items()}
            column = names.get(column, str(column + 1))
        return f"row {row}, column {column}"


class Row(NamedTuple):
    header: Header
    number: int  # as a spreadsheet shows it
    cells: list[str]

    def cell(self, column: str) -> str:
        """Empty where the file has no such column."""
        position = self.header.columns.named.get(column)
        return "" if position is None else self.cells[position]

    @property
    def kind(self) -> str | None:
        return KINDS.get(key_of(self.cell("kind")))

    def place(self, column: str | int) -> str:
        return self.header.place(self.number, column)


def write_table(rows: Iterable[Mapping[str, object]]) -> str:
    """The version heads an empty column, where sorting and deleting rows cannot lose it."""
    stream, guarded = io.StringIO(), partial(re.sub, _CELL_START + _FORMULA_OR_COMMENT, "'")
    writer = csv.DictWriter(stream, [*COLUMNS, f"card file version {VERSION}"], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({key: guarded(str(cell)) for key, cell in row.items() if cell is not None})
    text = stream.getvalue()
    # Without the mark, Excel takes UTF-8 for its local encoding.
    return text if text.isascii() else "\ufeff" + text


def read_table(data: bytes | str, faults: Faults) -> tuple[Header, list[Row], list[str]]:
    """The header, the rows of cards and dice, and in words those that are commented out."""
    grids = grids_of(data)
    header = _find_header(grids)
    rows, valid, comments = [], [], []
    for count, line in enumerate(header.grid.lines(), 1):
        if header.grid.separator:
            _refuse_swallowed_rows(line, header, header.grid.separator)
        elif count > MAX_ROWS or len(line.cells) > MAX_COLUMNS:
            raise InputError(
                f"row {line.number}: {header.grid.form} passes the limit of {MAX_ROWS:,} rows "
                f"or {MAX_COLUMNS} columns"
            )
        cells = [tidy(cell) for cell in line.cells]
        row = Row(header, line.number, cells + [""] * (len(header.headings) - len(cells)))
        if _is_header(cells, header):
            _refuse_newer_version(line)
            _refuse_formulas(row, range(len(cells)))
        elif sum(map(bool, cells)) == 1 and _COMMENT.match("".join(cells)):
            continue
        elif line.number > header.number or (row.kind and sum(map(bool, cells)) > 2):
            rows.append(row)
    for row in rows:
        with faults.noted():
            if _is_commented_out(row, rows):
                comments.append(f"row {row.number} ({quoted(row.cell('name'))})")
            elif row.number < header.number:
                raise InputError(f"row {row.number} stands above the header; move it below")
            elif not _is_totals(row, is_last=row is rows[-1]):
                valid.append(_cleaned(row))
    if not (header.grid.separator or any(row.kind == "die" for row in rows)):
        _refuse_dice_on([grid for grid in grids if grid is not header.grid], header)
    return header, valid, comments


def _refuse_dice_on(others: Iterable[Grid], header: Header) -> None:
    """Dice on another sheet would be ignored, and the built-in dice used."""
    for grid in others:
        lines = [line.cells for line in itertools.islice(grid.lines(), MAX_TITLE_ROWS)]
        faces = [sum(len(potions_in(tidy(cell))) for cell in cells) for cells in lines]
        is_named = any(map(_DICE_WORD.search, itertools.chain([grid.form], *lines)))
        if faces.count(FACES) >= DICE or (is_named and sum(faces) >= FACES):
            raise InputError(
                f"{grid.form} seems to hold dice; put them on {header.grid.form} as rows of the "
                "kind die, or hide that sheet to play with the built-in dice"
            )


def _refuse_formulas(row: Row, positions: Iterable[int]) -> None:
    for position, fault in itertools.product(positions, (FAILED, UNCOMPUTED)):
        if fault in row.cells[position]:
            raise InputError(f"{row.place(position)}: {fault}")


def _find_header(grids: Sequence[Grid]) -> Header:
    candidates: list[Header] = []
    for grid in grids:
        candidates += _nearest_header(grid)
        if grid.separator and candidates and not candidates[-1].columns.missing:
            break
    if not candidates:
        raise InputError("the file is empty")
    header, *others = sorted(candidates, key=lambda each: len(each.columns.missing))
    missing, needed = header.columns.missing, f"a header names the columns {', '.join(COLUMNS)}"
    if len(missing) > len(COLUMNS) - 2:
        parted = ", parted by commas, semicolons or tabs" if header.grid.separator else ""
        raise InputError(f"no header found; {needed}{parted}")
    if missing:
        raise InputError(f"row {header.number}, column {', '.join(missing)}: missing; {needed}")
    for other in others:
        if other.grid.separator is None and len(other.columns.missing) <= len(COLUMNS) // 2:
            raise InputError(
                f"both {header.grid.form} and {other.grid.form} seem to hold cards; "
                "put the set on one sheet, and hide or delete the other"
            )
    if column := repeated_column(header.columns, header.headings):
        raise InputError(f"{header.place(header.number, column)}: it is named more than once")
    return header


def _nearest_header(grid: Grid) -> list[Header]:
    """The line that is most like a header, unless the grid is empty."""
    candidates = []
    for line in itertools.islice(grid.lines(), MAX_TITLE_ROWS + 1):
        _refuse_newer_version(line)
        headings = ["" if _VERSION_MARK.fullmatch(cell) else cell for cell in map(tidy, line.cells)]
        candidates.append(Header(grid, line.number, headings, columns_of(headings)))
        if not candidates[-1].columns.missing:
            break
    return sorted(candidates, key=lambda each: len(each.columns.missing))[:1]


def _refuse_newer_version(line: Line) -> None:
    for position, cell in enumerate(line.cells):
        if (mark := _VERSION_MARK.search(tidy(cell))) and int(mark[1]) > VERSION:
            raise InputError(
                f"row {line.number}, column {position + 1}: this is card file version {mark[1]}, "
                f"and this Potion Zoo reads up to version {VERSION}; upgrade potion-zoo"
            )


def _refuse_swallowed_rows(line: Line, header: Header, separator: str) -> None:
    """An open quotation mark, even in a column that is ignored, takes in the cards below it."""
    for position, cell in enumerate(line.cells):
        for inner_line in cell.splitlines()[1:]:
            inner = [word.strip(' "').lower() for word in inner_line.split(separator)]
            if len(inner) >= len(COLUMNS) and not KINDS.keys().isdisjoint(inner):
                place = header.place(line.number, position)
                raise InputError(f"{place}: a quotation mark is not closed")


def _is_header(cells: Sequence[str], header: Header) -> bool:
    kind = header.columns.named["kind"]
    if kind >= len(cells) or key_of(cells[kind]) in KINDS:
        return False
    return columns_of(cells)._replace(totals=[]) == header.columns._replace(totals=[])


def _is_commented_out(row: Row, rows: Sequence[Row]) -> bool:
    """Whether a mark precedes its first cell or name. `#12 Chipmunk` is a name, `#12` an id."""
    first, cell = next((at, cell) for at, cell in enumerate(row.cells) if cell)
    name, columns = row.cell("name"), row.header.columns
    if _SURE_COMMENT.match(cell) or (_COMMENT.match(name) and not name[1:2].isdigit()):
        return True
    if first == columns.named["name"] or not _COMMENT.match(cell):
        return False
    if first in (*columns.named.values(), *columns.numbered, *columns.counts):
        return True
    if any("".join(each.cells[first : first + 1])[:1] not in "#/" for each in rows if each.kind):
        raise InputError(
            f"{row.place(first)}: {quoted(cell)} may comment the row out; "
            "put a space after the # if so, and otherwise remove it"
        )
    return False


def _is_totals(row: Row, is_last: bool) -> bool:
    """A row of no kind that is labelled as totals, or a last row of figures alone."""
    if row.kind or any(map(potions_in, row.cells)):
        return False
    labelled = any(_TOTALS_LABEL.fullmatch(key_of(cell[:MAX_CELL_LENGTH])) for cell in row.cells)
    return labelled or (is_last and all(map(_FIGURE.fullmatch, row.cells)))


def _cleaned(row: Row) -> Row:
    _join_split_cost(row)
    columns = row.header.columns
    read = (*columns.named.values(), *columns.numbered, *columns.counts)
    _refuse_formulas(row, read)
    for position in read:
        if len(cell := row.cells[position]) > MAX_CELL_LENGTH:
            raise InputError(
                f"{row.place(position)}: {quoted(cell)} is longer than the limit of "
                f"{MAX_CELL_LENGTH} characters for a cell"
            )
        row.cells[position] = re.sub(_CELL_START + "'" + _FORMULA_OR_COMMENT, "", cell)
    return row


def _join_split_cost(row: Row) -> None:
    """Potions typed with bare separators between them spill into the next cells."""
    headings, columns, cells = row.header.headings, row.header.columns, row.cells
    last = max(position for position, heading in enumerate(headings) if heading)
    if last in columns.lists:
        cells[last:] = [", ".join(filter(None, cells[last:])), *[""] * (len(headings) - last - 1)]
    known = {*columns.named.values(), *columns.numbered}
    for start in columns.lists:
        for position in range(start + 1, last + 1):
            if position not in known and potions_in(cells[position]):
                raise InputError(
                    f"{row.place(start)}: {quoted(cells[position])} in the next column may be one "
                    f"of this row's potions; move that column, or {_ADVICE}"
                )
            if headings[position]:
                break
    if any(cells[len(headings) :]):
        raise InputError(
            f"{row.place(len(headings))}: the row has more cells than the header; {_ADVICE}"
        )
