"""Loading and writing card sets. docs/card-files.md describes the format."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from potion_envs.parks.cards import Card, CardSet, cells
from potion_envs.parks.cards.builder import BLANKS, CardSetBuilder, located, quoted
from potion_envs.parks.cards.generator import generate
from potion_envs.parks.cards.named import BUILT_IN, is_name, number_of
from potion_envs.parks.cards.sheet import Row, read_table, write_table
from potion_envs.util.files import StrPath, read_limited

MAX_FILE_BYTES = 250_000

_Value = TypeVar("_Value")


def load_cards(source: StrPath) -> CardSet:
    """A built-in or generated set by its name, or the set in a card file.

    A fault in the file raises a ValueError that names the row, the column and the cause.
    """
    if isinstance(source, str) and is_name(source):
        if source in BUILT_IN:
            return _built_in(source)
        return generate(number_of(source), _built_in("standard").dice)
    choices = "cards must be 'generated:N', 'standard', 'hard' or the path of a card file"
    if not isinstance(source, str | os.PathLike) or source == "":
        raise ValueError(f"{choices}, not {quoted(str(source))}")
    try:
        data = read_limited(source, MAX_FILE_BYTES, "card file")
    except ValueError as error:
        if os.path.lexists(source):
            raise
        raise ValueError(f"{error}; {choices}") from None
    with located(f"card file {Path(source)}"):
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
    return _read((Path(__file__).with_name("sets") / f"{name}.csv").read_bytes())


def _read(data: bytes) -> CardSet:
    builder = CardSetBuilder()
    last_card, last_die = "below the header", ""
    for row in read_table(data):
        kind = _cell(row, "kind", cells.read_kind)
        if kind == "die":
            _add_die(builder, row)
            last_die = row.place("kind")
        else:
            builder.add_card(_card(row, kind), row.place)
            last_card = row.place("kind")
    if not builder.dice:
        builder.dice.extend(_built_in("standard").dice)
    return builder.finish(last_card, last_die)


def _card(row: Row, kind: str) -> Card:
    return Card(
        name=row.cells["name"],
        kind=kind,
        biome=_cell(row, "biome", cells.read_biome),
        points=_cell(row, "points", cells.read_points),
        extract=_cell(row, "extract", cells.read_extract),
        potions=_cell(row, "potions", cells.read_potions),
    )


def _add_die(builder: CardSetBuilder, row: Row) -> None:
    with located(row.place("biome")):
        if cells.read_biome(row.cells["biome"]):
            raise ValueError("a die has no biome")
    with located(row.place("points")):
        points = row.cells["points"]
        if points.lower() not in BLANKS and cells.read_points(points):
            raise ValueError("a die has no points")
    with located(row.place("extract")):
        if cells.read_extract(row.cells["extract"]):
            raise ValueError("a die gives no extract")
    with located(row.place("potions")):
        builder.add_die(cells.read_potions(row.cells["potions"]))


def _cell(row: Row, column: str, read: Callable[[str], _Value]) -> _Value:
    with located(row.place(column)):
        return read(row.cells[column])
