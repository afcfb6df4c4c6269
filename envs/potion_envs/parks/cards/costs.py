"""A row's potions, which may be listed in one cell, spread over several, or counted by colour."""

from collections.abc import Sequence

from potion_envs.parks.cards import COLOURS, ICONS
from potion_envs.parks.cards.builder import located, quoted
from potion_envs.parks.cards.cells import (
    is_blank,
    potions_in,
    read_count,
    read_potions,
    whole_number,
)
from potion_envs.parks.cards.sheet import Header, Row
from potion_envs.util.checks import InputError

_TIERS = {icon: COLOURS[3 * tier : 3 * tier + 3] for tier, icon in enumerate(ICONS[:3])}


class Costs:
    """Reads each row's potions, by what the whole table shows its columns to mean."""

    def __init__(self, header: Header, rows: Sequence[Row]) -> None:
        self._columns = columns = header.columns
        self._counts = {
            position: symbol
            for position, symbol in columns.counts.items()
            if not _repeats_the_lists(position, symbol, rows)
        }
        # Beside a plain list, a column named total or cost may mean anything.
        spread = [*columns.numbered, *self._counts]
        self._totals = columns.totals if spread else []
        self._list_may_be_total = bool(spread)
        self.positions = {*columns.lists, *self._counts, *self._totals}
        if not any(self._totals_in(row) for row in rows):
            self._refuse_stray_counts(header, rows)

    def of(self, row: Row) -> tuple[str, ...]:
        listed = potions = self._listed(row)
        for position, symbol in self._counts.items():
            with located(row.place(position)):
                count = read_count(row.cells[position])
                if count and symbol in listed:
                    raise InputError(
                        f"{symbol} is both counted here and listed in this row; keep one of the two"
                    )
            potions += (symbol,) * count
        for position in self._totals_in(row):
            if whole_number(row.cells[position]) != len(potions):
                raise InputError(
                    f"{row.place(position)}: the total is {quoted(row.cells[position])}, "
                    f"but the row has {len(potions)} potions"
                )
        return potions

    def _totals_in(self, row: Row) -> list[int]:
        own = [self._columns.named["potions"]] if self._list_is_total(row) else []
        return own + [position for position in self._totals if not is_blank(row.cells[position])]

    def _list_is_total(self, row: Row) -> bool:
        return self._list_may_be_total and whole_number(row.cell("potions")) is not None

    def _listed(self, row: Row) -> tuple[str, ...]:
        numbered = sum((_read_list(row, position) for position in self._columns.numbered), ())
        if "potions" not in self._columns.named or self._list_is_total(row):
            return numbered
        listed = _read_list(row, self._columns.named["potions"])
        if not (listed and numbered and self._columns.numbered_from_one):
            return listed + numbered
        if sorted(listed) != sorted(numbered):
            raise InputError(
                f"{row.place('potions')}: this differs from the numbered columns; "
                "keep one of the two"
            )
        return listed

    def _refuse_stray_counts(self, header: Header, rows: Sequence[Row]) -> None:
        """A misspelt colour among the counts would make cards cheaper."""
        known = {*self._columns.named.values(), *self._columns.counts, *self.positions}
        known.update(self._columns.maybe_copies)
        beside = self._columns.counts if self._counts else ()
        neighbours = {position + step for position in beside for step in (-1, 1)}
        for position in sorted(neighbours.intersection(range(len(header.headings))) - known):
            if _holds_counts([row.cells[position] for row in rows]):
                raise InputError(
                    f"{header.place(header.number, position)}: this holds counts "
                    "beside those of the potions, but is no colour or icon; "
                    "name it as one, move it away, or add a column named total"
                )


def _read_list(row: Row, position: int) -> tuple[str, ...]:
    with located(row.place(position)):
        return () if is_blank(row.cells[position]) else read_potions(row.cells[position])


def _holds_counts(cells: Sequence[str]) -> bool:
    try:
        return max(map(read_count, cells), default=0) > 0
    except ValueError:
        return False


def _repeats_the_lists(position: int, symbol: str, rows: Sequence[Row]) -> bool:
    """Whether a column of counts just repeats the lists: their symbols, or those of a tier."""
    tier = _TIERS.get(symbol, ())
    readings = [{symbol}, {symbol, *tier}, set(tier)]
    for row in rows:
        cell = row.cells[position]
        if is_blank(cell) and row.kind == "die":
            continue
        count = 0 if is_blank(cell) else whole_number(cell)
        columns = row.header.columns
        listed = potions_in(row.cell("potions")) or [
            each for at in columns.numbered for each in potions_in(row.cells[at])
        ]
        readings = [each for each in readings if count == sum(one in each for one in listed)]
    return bool(readings)
