"""What the cells of a card file mean, in the spellings that people use."""

import itertools
import re
import unicodedata
from typing import NamedTuple

from potion_envs.parks.cards import COLOURS, MAX_CARDS, MAX_COST, MAX_POINTS, SYMBOLS
from potion_envs.parks.cards.builder import BLANKS, quoted
from potion_envs.util.checks import InputError

MAX_CELL_LENGTH = 200
KINDS = {
    "animal": "animal",
    "animals": "animal",
    "experiment": "experiment",
    "experiments": "experiment",
    "die": "die",
    "dice": "die",
}
_TICKS = ("x", "✓", "✔")
# Spreadsheets translate TRUE and FALSE when they save.
_YES = ("yes", "y", "true", "1", "wahr", "vrai", "verdadero", "vero", "waar", *_TICKS)
_NO = ("no", "n", "false", "0", "falsch", "faux", "falso", "onwaar", *BLANKS)
_NUMBER = re.compile(
    r"'?([+-]?[0-9]{1,9}(?:[.,][0-9]{1,2})?(?:e[+-]?0?[0-9])?)(?: ?(?:points?|pts?|vp))?"
)

_SYMBOL_WORDS = {colour: colour for colour in COLOURS} | {
    "grey": "gray",
    "primary": "any-primary",
    "primaries": "any-primary",
    "secondary": "any-secondary",
    "secondaries": "any-secondary",
    "specialty": "any-specialty",
    "specialties": "any-specialty",
    "speciality": "any-specialty",
    "specialities": "any-specialty",
    "any": "any",
}
_BETWEEN_POTIONS = re.compile(r"[,;+&|]|\band\b")
_TIMES = r"[x*\N{MULTIPLICATION SIGN}]"
_DASH = r"[-_ \u2010-\u2014]*"
_TOKEN = re.compile(
    rf"""\ ?(?:
        (?:any{_DASH}(?=primar|secondar|special))?
        (?P<symbol>{"|".join(_SYMBOL_WORDS)})s?
        (?:{_DASH}colou?rs?)?(?:\ potions?)?(?![a-wyz])
      | (?:{_TIMES}\ ?|\({_TIMES}?(?=[0-9]+\)))(?P<after>[0-9]+)\)?
      | (?P<before>[0-9]+)\ ?{_TIMES}(?!\ ?[0-9])
      | (?P<either>[0-9]+)
    )""",
    re.VERBOSE,
)
_NEIGHBOURS = {"after": (-1,), "before": (1,), "either": (-1, 1)}


class _Count(NamedTuple):
    times: int
    positions: tuple[int, ...]  # of the tokens that it could multiply


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def read_kind(cell: str) -> str:
    if not cell:
        raise InputError("it is empty; write animal, experiment or die, or delete the row")
    if _plain(cell) not in KINDS:
        raise InputError(f"expected animal, experiment or die, found {quoted(cell)}")
    return KINDS[_plain(cell)]


def read_biome(cell: str) -> str | None:
    return None if is_blank(cell) else cell


def read_points(cell: str) -> int | None:
    if (points := whole_number(cell)) is None and not is_blank(cell):
        raise InputError(f"expected a whole number from 0 to {MAX_POINTS}, found {quoted(cell)}")
    return points


def read_extract(cell: str) -> bool:
    number = whole_number(cell)
    word = _plain(cell) if number is None else str(number)
    if word not in _YES + _NO:
        raise InputError(f"expected yes or no, found {quoted(cell)}")
    return word in _YES


def read_count(cell: str) -> int:
    """How many potions of one symbol."""
    count = 0 if is_blank(cell) else 1 if _plain(cell) in _TICKS else whole_number(cell)
    if count is None or not 0 <= count <= MAX_COST:
        raise InputError(
            f"expected a count of potions from 0 to {MAX_COST}, found {quoted(cell)}; "
            "rename the column if it is no part of the cost"
        )
    return count


def read_copies(cell: str) -> int:
    copies = whole_number(_plain(cell).strip("x\N{MULTIPLICATION SIGN} ")) if cell else 1
    if copies is None or not 0 <= copies <= MAX_CARDS:
        raise InputError(f"expected 0 to {MAX_CARDS} copies, found {quoted(cell)}")
    return copies


def read_potions(cell: str) -> tuple[str, ...]:
    """The symbols that a cell lists, with counts such as "2 red" and "red x2" written out."""
    parts = (part.strip() for part in _BETWEEN_POTIONS.split(_plain(cell)))
    return tuple(symbol for part in parts for symbol in _read_part(part))


def potions_in(cell: str) -> tuple[str, ...]:
    """The symbols that a cell lists, or none if it is anything else."""
    try:
        return read_potions(cell[:MAX_CELL_LENGTH])
    except ValueError:
        return ()


def _read_part(part: str) -> tuple[str, ...]:
    """Try every way to pair the counts with the symbols beside them; all must agree."""
    symbols, counts = _tokens(part)
    if len(counts) > MAX_COST:
        raise InputError(f"{quoted(part)} lists more than {MAX_COST} potions")
    readings = set()
    for positions in itertools.product(*(count.positions for count in counts)):
        times = {at: count.times for at, count in zip(positions, counts, strict=True)}
        if len(times) == len(counts) and times.keys() <= symbols.keys():
            listed = (symbols[at] for at in symbols for _ in range(times.get(at, 1)))
            readings.add(tuple(sorted(listed)))
    if not readings:
        raise InputError(f"a number in {quoted(part)} belongs to no potion")
    if len(readings) > 1:
        raise InputError(
            f"{quoted(part)} is ambiguous: a number could count the potion before it or after it; "
            "put plus signs between the potions"
        )
    return readings.pop()


def _tokens(part: str) -> tuple[dict[int, str], list[_Count]]:
    symbols: dict[int, str] = {}
    counts: list[_Count] = []
    start = 0
    while start < len(part):
        token = _TOKEN.match(part, start)
        if token is None or token.lastgroup is None:
            raise InputError(
                f"{quoted(part[start:].split()[0])} in {quoted(part)} is not a potion; "
                f"use {', '.join(SYMBOLS)}"
            )
        position, text = len(symbols) + len(counts), token[token.lastgroup]
        if token.lastgroup == "symbol":
            symbols[position] = _SYMBOL_WORDS[text]
        elif 1 <= int(text) <= MAX_COST:
            neighbours = tuple(position + step for step in _NEIGHBOURS[token.lastgroup])
            counts.append(_Count(int(text), neighbours))
        else:
            raise InputError(f"a count of potions is 1 to {MAX_COST}, not {quoted(text)}")
        start = token.end()
    return symbols, counts


def whole_number(cell: str) -> int | None:
    if not (written := _NUMBER.fullmatch(_plain(cell))):
        return None
    number = float(written[1].replace(",", "."))
    return int(number) if number.is_integer() else None


def _plain(cell: str) -> str:
    """Lower case, without full-width forms or a closing full stop."""
    return re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", cell).lower())
