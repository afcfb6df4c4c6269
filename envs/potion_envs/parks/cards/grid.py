"""A card file's cells, from CSV text or from a workbook."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from potion_envs.parks.cards.builder import quoted
from potion_envs.parks.cards.cells import tidy

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_UNPACKED_BYTES = 10_000_000
MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 2000, 200

_SEPARATORS = ",;\t|"
_UNICODE = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
    "utf_32": "UTF-32",
}
_ENCODINGS = _UNICODE | {"cp1252": "Windows-1252", "mac_roman": "Mac Roman"}
_ZIP_MARK, _OLE_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "save the sheet as .xlsx, .ods or CSV"
_FAILED_FORMULA = re.compile(rb'<c [^<>]{0,200}\bt="e"|value-type="error"')


class Line(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


class Grid(NamedTuple):
    """One place to look for the table: a sheet, or the text as parted by one separator."""

    form: str  # the encoding or the sheet, in words
    lines: Callable[[], Iterator[Line]]  # those that are not empty
    separator: str | None  # None in a workbook


def grids_of(data: bytes) -> list[Grid]:
    if data.startswith(_OLE_MARK):
        raise ValueError(f"this workbook is an old .xls or has a password; {_SAVE_AGAIN}")
    if data.startswith(_ZIP_MARK):
        return _sheets(data)
    text, encoding = _decode(data)
    form = f"CSV in {encoding}"
    return [Grid(form, partial(_csv_lines, text, mark), mark) for mark in _SEPARATORS]


def _decode(data: bytes) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # A few accents don't tell these two apart, so the format goes by the line ends.
    legacy = "cp1252" if b"\n" in data else "mac_roman"
    allowed = [*_UNICODE] if b"\0" in data else ["utf_8", legacy]  # any bytes pass for UTF-16
    # An encoding must fit the whole file, but only its start is judged: odd names look like noise.
    judging: dict[str, Any] = {"steps": 1, "chunk_size": 32, "threshold": math.inf}
    match = from_bytes(data, cp_isolation=allowed, **judging).best()
    # Read in another encoding, a file that is partly UTF-8 would spell one biome in two ways.
    if match is None or (match.encoding == legacy and not data.decode(errors="ignore").isascii()):
        before = data.decode(errors="replace").partition("\ufffd")[0]
        raise _not_text(before, "a byte that does not fit the file's encoding")
    # Ctrl-Z ends the files of some old programs.
    text = str(match).removesuffix("\x1a")
    if "\0" in text:
        raise _not_text(text.partition("\0")[0], "a NUL character")
    return text, _ENCODINGS[match.encoding]


def _not_text(before: str, cause: str) -> ValueError:
    line = len(re.findall(r"\r\n?|\n", before)) + 1
    return ValueError(f"line {line} holds {cause}; save the file as CSV in UTF-8")


def _csv_lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if tidy("".join(cells)):
                yield Line(number, cells)
    except csv.Error:
        raise ValueError(
            f"row {number + 1}: a cell is far too long, or a quotation mark is not closed"
        ) from None


def _sheets(data: bytes) -> list[Grid]:
    """The visible ones."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    _check_archive(data)
    with _reading_workbook():
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    return [Grid(f"sheet {quoted(s.name)}", partial(_sheet_lines, s), None) for s in sheets]


def _check_archive(data: bytes) -> None:
    with _reading_workbook():
        archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"unpacked, the workbook is larger than the limit of {MAX_UNPACKED_BYTES:,} bytes"
        )
    for member in archive.infolist():
        with _reading_workbook(), archive.open(member) as stream:
            # A member that is longer than it claims fails its checksum here.
            content = stream.read(member.file_size + 1)
        # Calamine reads such a cell as empty, which could make a card cheaper.
        if _FAILED_FORMULA.search(content):
            raise ValueError(
                "a cell of the workbook shows a formula's error, such as #REF!; "
                "mend it, or save the sheet as CSV"
            )


@contextmanager
def _reading_workbook() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged archive raises errors of many unrelated kinds
        raise ValueError(
            f"this is not a workbook that can be read ({quoted(str(error))}); {_SAVE_AGAIN}"
        ) from None


def _sheet_lines(sheet: "CalamineSheet") -> Iterator[Line]:
    last_row, last_column = sheet.end or (0, 0)
    if last_row >= MAX_SHEET_ROWS or last_column >= MAX_SHEET_COLUMNS:
        raise ValueError(
            f"sheet {quoted(sheet.name)} reaches row {last_row + 1:,} and column "
            f"{last_column + 1:,}; the limits are {MAX_SHEET_ROWS:,} and {MAX_SHEET_COLUMNS}"
        )
    rows = [_texts(values) for values in sheet.to_python(skip_empty_area=False)]
    # A cell merged down over several rows belongs to each.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if left <= last_column:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return (Line(number, row) for number, row in enumerate(rows, 1) if tidy("".join(row)))


def _texts(values: Iterable[object]) -> list[str]:
    return [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
