"""Loading and writing card sets. docs/card-files.md describes the format."""

import functools
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from potion_envs.parks.cards import CardSet, cells
from potion_envs.parks.cards.builder import MAX_NAME_LENGTH, CardSetBuilder, Faults, located, quoted
from potion_envs.parks.cards.copies import copies_column
from potion_envs.parks.cards.costs import Costs
from potion_envs.parks.cards.generator import generate
from potion_envs.parks.cards.named import BUILT_IN, is_name, number_of
from potion_envs.parks.cards.sheet import Header, Row, read_table, write_table
from potion_envs.util.checks import InputError
from potion_envs.util.files import StrPath, read_limited

MAX_FILE_BYTES, MAX_WORKBOOK_BYTES = 250_000, 5_000_000

_READERS: dict[str, Callable[[str], Any]] = {
    "kind": cells.read_kind,
    "copies": cells.read_copies,
    "name": str,
    "biome": cells.read_biome,
    "points": cells.read_points,
    "extract": cells.read_extract,
}


class CardFile(NamedTuple):
    card_set: CardSet
    form: str  # the encoding or the sheet, in words
    ignored: list[str]  # the columns that were not read
    commented_out: list[str]  # the rows of cards and dice that were left out


def load_cards(source: StrPath) -> CardSet:
    """A built-in or generated set by its name, or the set in a card file.

    A fault in the file raises a ValueError that names the row, the column and the cause.
    """
    if not (isinstance(source, str) and is_name(source)):
        return read_card_file(source).card_set
    if source in BUILT_IN:
        return _built_in(source)
    return generate(number_of(source), _built_in("standard").dice)


def read_card_file(path: StrPath) -> CardFile:
    choices = "cards must be 'generated:N', 'standard', 'hard' or the path of a card file"
    if not isinstance(path, str | os.PathLike) or path == "":
        raise InputError(f"{choices}, not {quoted(str(path))}")
    limit = MAX_WORKBOOK_BYTES if is_workbook(path) else MAX_FILE_BYTES
    try:
        data = read_limited(path, limit, "card file")
    except ValueError as error:
        if os.path.lexists(path):
            raise
        raise InputError(f"{error}; {choices}") from None
    with located(f"card file {Path(path)}"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of what it could not write back
        return _read(data, _built_in("standard"))


def is_workbook(path: StrPath) -> bool:
    """Whether it is named as one."""
    return Path(path).suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")


def cards_to_csv(card_set: CardSet) -> str:
    """The text of a card file that loads as `card_set`. Save it as UTF-8."""
    rows = [
        vars(card) | {"extract": "yes" if card.extract else "no", "potions": " ".join(card.potions)}
        for card in card_set.cards
    ]
    for number, faces in enumerate(card_set.dice, 1):
        rows.append({"name": f"Die {number}", "kind": "die", "potions": " ".join(faces)})
    return write_table(rows)


@functools.cache
def _built_in(name: str) -> CardSet:
    return _read((Path(__file__).with_name("sets") / f"{name}.csv").read_text("utf-8")).card_set


def _read(data: bytes | str, usual: CardSet | None = None) -> CardFile:
    builder = CardSetBuilder()
    header, rows, comments = read_table(data, builder.faults)
    costs = Costs(header, rows)
    if (position := copies_column(header, rows, costs)) is not None:
        header.columns.named["copies"] = position
    for row in rows:
        fields = _fields(row, costs, builder.faults)
        copies = fields.pop("copies", 1) if "kind" in fields else 0
        for copy in range(1, copies + 1):
            mark = f" ({copy})"
            name = row.cell("name")[: MAX_NAME_LENGTH - len(mark)] + mark
            builder.add(fields if copy == 1 else fields | {"name": name}, row.place)
    ignored = _ignored(header, rows, costs.positions | {*header.columns.named.values()})
    return CardFile(builder.finish(usual), header.grid.form, ignored, comments)


def _fields(row: Row, costs: Costs, faults: Faults) -> dict[str, Any]:
    """The row's readable fields. A row with no copies is not read further."""
    fields: dict[str, Any] = {}
    for column, read in _READERS.items():
        with faults.noted(row.place(column)):
            fields[column] = read(row.cell(column))
        if fields.get("copies") == 0:
            return fields
    with faults.noted():
        fields["potions"] = costs.of(row)
    return fields


def _ignored(header: Header, rows: Sequence[Row], read: set[int]) -> list[str]:
    # A colour that no card needs is not ignored.
    titled = {at for at, name in enumerate(header.headings) if name} - header.columns.counts.keys()
    return [
        quoted(heading) if heading else f"column {position + 1}"
        for position, heading in enumerate(header.headings)
        if position not in read and (position in titled or any(row.cells[position] for row in rows))
    ]
