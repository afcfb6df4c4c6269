"""Which column holds the copies. `Number` may head copies, ids or the size of each cost."""

from collections.abc import Sequence
from contextlib import suppress

from potion_envs.parks.cards import MAX_CARDS
from potion_envs.parks.cards.cells import read_copies, whole_number
from potion_envs.parks.cards.costs import Costs
from potion_envs.parks.cards.sheet import Header, Row
from potion_envs.util.checks import InputError

_NEARLY_ALL = 0.8


def copies_column(header: Header, rows: Sequence[Row], costs: Costs) -> int | None:
    if "copies" in header.columns.named:
        return header.columns.named["copies"]
    cards = [row for row in rows if row.kind != "die"]
    filled = [at for at in header.columns.maybe_copies if any(row.cells[at] for row in rows)]
    found = [at for at in filled if _holds_copies(at, cards, costs)]
    if len(found) > 1:
        raise _unclear(header, found[1])
    return found[0] if found else None


def _holds_copies(position: int, cards: Sequence[Row], costs: Costs) -> bool:
    cells = [card.cells[position] for card in cards]
    if len(set(cells)) == len(cells):
        return False
    sizes, may_be_copies = list[bool](), False
    for card, cell in zip(cards, cells, strict=True):
        with suppress(ValueError):  # a faulty cost is reported with its row
            sizes.append(whole_number(cell) == len(costs.of(card)))
    with suppress(ValueError):
        may_be_copies = sum(map(read_copies, cells)) <= MAX_CARDS
    # Ids may start again in each biome.
    ids = [(card.cell("biome"), card.cells[position]) for card in cards if card.cells[position]]
    may_be_ids = len(set(ids)) == len(ids) > len(cards) / 2
    if (may_be_ids and not may_be_copies) or (all(sizes) and len(set(cells)) > 1):
        return False
    if may_be_ids or sum(sizes) > _NEARLY_ALL * len(cards) or not may_be_copies:
        raise _unclear(cards[0].header, position)
    return True


def _unclear(header: Header, position: int) -> InputError:
    return InputError(
        f"{header.place(header.number, position)}: this may be a number of copies; "
        "name the column copies if so, and otherwise something else, such as id"
    )
