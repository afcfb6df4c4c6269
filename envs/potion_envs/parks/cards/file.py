"""Loading and writing card sets. docs/card-files.md describes the format."""

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from potion_envs.parks.cards import Card, CardSet, cells
from potion_envs.parks.cards.builder import MAX_NAME_LENGTH, CardSetBuilder, located, quoted
from potion_envs.parks.cards.costs import Costs
from potion_envs.parks.cards.generator import generate
from potion_envs.parks.cards.named import BUILT_IN, is_name, number_of
from potion_envs.parks.cards.sheet import Header, Row, read_table, write_table
from potion_envs.util.files import StrPath, read_limited

MAX_FILE_BYTES = 250_000

_Value = TypeVar("_Value")


class CardFile(NamedTuple):
    card_set: CardSet
    form: str  # the encoding or the sheet, in words
    ignored: list[str]  # the columns that were not read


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
        raise ValueError(f"{choices}, not {quoted(str(path))}")
    try:
        data = read_limited(path, MAX_FILE_BYTES, "card file")
    except ValueError as error:
        if os.path.lexists(path):
            raise
        raise ValueError(f"{error}; {choices}") from None
    with located(f"card file {Path(path)}"):
        return _read(data)


def cards_to_csv(card_set: CardSet) -> str:
    """The text of a card file that loads as `card_set`. Save it as UTF-8."""
    cards = [
        (
            card.name,
            card.kind,
            card.biome or "",
            str(card.points),
            "yes" if card.extract else "no",
            " ".join(card.potions),
        )
        for card in card_set.cards
    ]
    dice = [
        (f"Die {number}", "die", "", "", "", " ".join(faces))
        for number, faces in enumerate(card_set.dice, 1)
    ]
    return write_table(cards + dice)


@functools.cache
def _built_in(name: str) -> CardSet:
    return _read((Path(__file__).with_name("sets") / f"{name}.csv").read_bytes()).card_set


def _read(data: bytes) -> CardFile:
    header, rows = read_table(data)
    costs, builder = Costs(header, rows), CardSetBuilder()
    last_card, last_die = "below the header", ""
    for row in rows:
        kind = _cell(row, "kind", cells.read_kind)
        copies = _cell(row, "copies", cells.read_copies)
        if not copies:
            continue
        potions = costs.of(row)
        _refuse_unclear_count(row, len(potions))
        if kind == "die":
            _add_dice(builder, row, potions, copies)
            last_die = row.place("kind")
        else:
            _add_cards(builder, row, kind, potions, copies)
            last_card = row.place("kind")
    if not builder.dice:
        builder.dice.extend(_built_in("standard").dice)
    card_set = builder.finish(last_card, last_die)
    return CardFile(card_set, header.grid.form, _ignored(header, rows, costs))


def _add_cards(
    builder: CardSetBuilder, row: Row, kind: str, potions: tuple[str, ...], copies: int
) -> None:
    card = Card(
        name=row.cell("name"),
        kind=kind,
        biome=_cell(row, "biome", cells.read_biome),
        points=_cell(row, "points", cells.read_points),
        extract=_cell(row, "extract", cells.read_extract),
        potions=potions,
    )
    builder.add_card(card, row.place)
    for copy in range(2, copies + 1):
        mark = f" ({copy})"
        name = card.name[: MAX_NAME_LENGTH - len(mark)] + mark
        builder.add_card(replace(card, name=name), row.place)


def _add_dice(builder: CardSetBuilder, row: Row, faces: tuple[str, ...], copies: int) -> None:
    with located(row.place("biome")):
        if cells.read_biome(row.cell("biome")):
            raise ValueError("a die has no biome")
    with located(row.place("points")):
        if not cells.is_blank(row.cell("points")) and cells.read_points(row.cell("points")):
            raise ValueError("a die has no points")
    with located(row.place("extract")):
        if cells.read_extract(row.cell("extract")):
            raise ValueError("a die gives no extract")
    with located(row.place("potions")):
        for _ in range(copies):
            builder.add_die(faces)


def _refuse_unclear_count(row: Row, potions: int) -> None:
    count = cells.whole_number(row.cell("count"))
    if "copies" not in row.header.columns.named and count not in (None, 1, potions):
        raise ValueError(
            f"{row.place('count')}: {count} may be a number of copies; "
            "name the column copies if so, and otherwise something else"
        )


def _ignored(header: Header, rows: Sequence[Row], costs: Costs) -> list[str]:
    named = header.columns.named
    read = costs.positions | {named[column] for column in named if column != "count"}
    titled = {at for at, heading in enumerate(header.headings) if heading}
    # A colour that no card needs is not ignored.
    titled -= header.columns.counts.keys()
    return [
        quoted(heading) if heading else f"column {position + 1}"
        for position, heading in enumerate(header.headings)
        if position not in read and (position in titled or any(row.cells[position] for row in rows))
    ]


def _cell(row: Row, column: str, read: Callable[[str], _Value]) -> _Value:
    with located(row.place(column)):
        return read(row.cell(column))
