"""A card file's cells, from CSV text or from a workbook."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from potion_envs.parks.cards.builder import quoted, tidy
from potion_envs.parks.cards.workbook import SAVE_AGAIN, Line, sheets_of
from potion_envs.util.checks import InputError

_SEPARATORS = ",;\t|"
_ENCODINGS = {
    "ascii": "ASCII",
    **dict.fromkeys(("utf-8", "utf-8-sig"), "UTF-8"),
    **dict.fromkeys(("utf-16", "utf-16-le", "utf-16-be"), "UTF-16"),
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
    "mac-roman": "Mac Roman",
}
_ZIP_MARK, _OLE_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(NamedTuple):
    """One place to look for the table: a sheet, or the text as split at one separator."""

    form: str  # the encoding or the sheet, in words
    lines: Callable[[], Iterator[Line]]  # those that are not empty
    separator: str | None  # None in a workbook


def grids_of(data: bytes | str) -> list[Grid]:
    if isinstance(data, str):
        return _csv_grids(data, "CSV")
    if data.startswith(_OLE_MARK):
        raise InputError(f"this workbook is an old .xls or has a password; {SAVE_AGAIN}")
    if data.startswith(_ZIP_MARK):
        return [Grid(f"sheet {quoted(name)}", lines, None) for name, lines in sheets_of(data)]
    from chardet import detect

    found = detect(data, max_bytes=len(data) + 1, compat_names=False, include_encodings=_ENCODINGS)
    if (encoding := found["encoding"]) is None:
        raise InputError("this is not text; save the file as CSV in UTF-8")
    text = data.decode(encoding).removesuffix("\x1a")  # Ctrl-Z ends the files of some old programs
    return _csv_grids(text, f"CSV in {_ENCODINGS[encoding]}")


def _csv_grids(text: str, form: str) -> list[Grid]:
    return [Grid(form, partial(_csv_lines, text, mark), mark) for mark in _SEPARATORS]


def _csv_lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if tidy("".join(cells)):
                yield Line(number, cells)
    except csv.Error:
        raise InputError(
            f"row {number + 1}: a cell is far too long, or a quotation mark is not closed"
        ) from None
