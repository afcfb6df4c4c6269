"""What the headings of a card file mean."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from potion_envs.parks.cards.cells import potions_in

COLUMNS = ("name", "kind", "biome", "points", "extract", "potions")

# A column's own name comes first, and wins over the others, which may then head extra columns.
_HEADINGS = {
    "name": ("name", "names", "cardname", "card"),
    "kind": ("kind", "kinds", "cardkind", "cardtype", "type"),
    "biome": ("biome", "biomes", "habitat"),
    "points": ("points", "point", "pts", "vp"),
    "extract": ("extract", "extracts"),
    "potions": ("potions", "potion", "cost", "requirements"),
    "copies": ("copies", "numberofcopies", "noofcopies", "ofcopies", "quantity", "qty"),
}
# Headings such as "Number", "Frequency" or "How many in deck". The cells decide what they mean.
_HOW_MANY = (
    "number|num|no|nr|n|x|count|amount|frequency|freq|quantity|qty|copy|copies|duplicates?"
    "|multiplicity|occurrences?|instances|repeats?|times|howmany|cards|deck"
)
_FILLER = "card|total|of|in|the|per|set|box"
_MAYBE_COPIES = re.compile(rf"(?:{_FILLER})*(?:{_HOW_MANY})(?:{_HOW_MANY}|{_FILLER})*")
_COST = r"(?:potion|cost|requirement|ingredient|face)s?"
_TOTAL = re.compile(rf"(?:total|sum|numberof|noof|of)?(?:{_COST})?(?:total|count)?")
_NUMBERED = re.compile(
    rf"{_COST} (?:no |number )?(?:[0-9]{{1,2}}|[a-h]|one|two|three|four|five|six|seven|eight)"
    rf"|(?:[0-9] (?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth"
    rf"|extra|additional) {_COST}"
)
_FIRST = re.compile(r"\b(?:0?1|a|one|first)\b")
_AROUND_A_SYMBOL = re.compile(rf"\b(?:{_COST}|count|number|num|no|n|of|qty|needed|required)\b")
_WILD = re.compile(r"\b(?:wild ?(?:card)?|joker)s?\b")
_REMARK = re.compile(r"\([^()]*\)")


class Columns(NamedTuple):
    """Positions in a row."""

    named: dict[str, int]
    numbered: list[int]  # potion 1, potion 2...
    counts: dict[int, str]  # with the symbol that each counts
    totals: list[int]  # those that may hold the number of potions
    maybe_copies: list[int]  # those that may hold copies, ids or the number of potions
    # Whether the numbered columns hold a whole cost, and don't go on from `potions`.
    numbered_from_one: bool

    @property
    def missing(self) -> list[str]:
        spread = ["potions"] if self.numbered or self.counts else []
        return [column for column in COLUMNS if column not in [*self.named, *spread]]

    @property
    def lists(self) -> list[int]:
        """The columns whose cells name potions."""
        return self.numbered + ([self.named["potions"]] if "potions" in self.named else [])


def columns_of(headings: Sequence[str]) -> Columns:
    numbered, counts, keys, from_one = [], {}, {}, False
    for position, heading in enumerate(headings):
        readings = _words(heading), _words(_REMARK.sub("", heading))
        if words := next(filter(_NUMBERED.fullmatch, readings), None):
            numbered.append(position)
            from_one |= bool(_FIRST.search(words))
        elif symbol := next(filter(None, map(_symbol, readings)), None):
            counts[position] = symbol
        elif key := key_of(heading) or "number" * ("#" in heading):
            keys[position] = key
    first = {key: position for position, key in reversed(keys.items())}
    named = {
        column: first[spelling]
        for column, spellings in _HEADINGS.items()
        for spelling in reversed(spellings)
        if spelling in first
    }
    others = {at: key for at, key in keys.items() if at not in named.values()}
    maybe_copies = [at for at, key in others.items() if _MAYBE_COPIES.fullmatch(key)]
    totals = [at for at, key in others.items() if _TOTAL.fullmatch(key) and at not in maybe_copies]
    return Columns(named, numbered, counts, totals, maybe_copies, from_one)


def repeated_column(columns: Columns, headings: Sequence[str]) -> str | None:
    """A column that the header names more than once, if there is one."""
    spread = {*columns.numbered, *columns.counts}
    keys = [key_of(heading) for at, heading in enumerate(headings) if at not in spread]
    symbols = list(columns.counts.values())
    repeated = [name for name, at in columns.named.items() if keys.count(key_of(headings[at])) > 1]
    repeated += [symbol for symbol in symbols if symbols.count(symbol) > 1]
    return repeated[0] if repeated else None


def key_of(heading: str) -> str:
    """Its letters and digits, less any remark in brackets."""
    return re.sub(r"[\W_]", "", _REMARK.sub("", heading.lower()))


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", heading.lower()))


def _symbol(words: str) -> str | None:
    rest = " ".join(_WILD.sub("any", _AROUND_A_SYMBOL.sub("", words)).split())
    symbols = () if re.search(r"\d", rest) else potions_in(rest)
    return symbols[0] if len(symbols) == 1 else None
