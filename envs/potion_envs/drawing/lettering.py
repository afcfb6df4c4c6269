"""How wide text is, and how to fit it into a box."""

import unicodedata

# Roboto's letters by their width in ems. Arial's and Helvetica's are close.
_LETTERS = {
    0.25: " '!.,:;I[]ijl|·",
    0.35: '"-`()frt{}/\\',
    0.5: "*?_^<>cksvxyz",
    0.65: "#&ABCDGHKNOPQRSUVXZ~",
    0.75: "%w…",
    0.88: "@MWm",
}
_WIDTHS = {letter: width for width, letters in _LETTERS.items() for letter in letters}
_USUAL_WIDTH = 0.56
_BOLD = 1.03


def width_of(words: str, size: float, bold: bool = False) -> float:
    ems = sum(_WIDTHS.get(letter) or _other_width(letter) for letter in words)
    return ems * size * (_BOLD if bold else 1)


def _other_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0
    return 1 if unicodedata.east_asian_width(letter) in "WF" else _USUAL_WIDTH


def shortened(words: str, size: float, room: float, bold: bool = False) -> str:
    if width_of(words, size, bold) <= room:
        return words
    return words[: _fitting(words, size, room - width_of("…", size, bold), bold)].rstrip() + "…"


def wrapped(words: str, size: float, room: float, most: int, bold: bool = False) -> list[str]:
    """At most so many lines, broken at spaces where there are any. The last may be cut short."""
    lines: list[str] = []
    while len(lines) < most - 1 and width_of(words, size, bold) > room:
        end = _fitting(words, size, room, bold)
        space = words.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(words[:end])
        words = words[end:].lstrip()
    return [*lines, shortened(words, size, room, bold)]


def _fitting(words: str, size: float, room: float, bold: bool) -> int:
    """How many of the first letters fit."""
    for count, letter in enumerate(words):
        room -= width_of(letter, size, bold)
        if room < 0:
            return count
    return len(words)
