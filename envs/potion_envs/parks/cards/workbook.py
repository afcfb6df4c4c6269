"""The visible sheets of an .xlsx or .ods file. Their rows are read only as far as they are used."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from potion_envs.parks.cards.builder import quoted, tidy
from potion_envs.util.checks import InputError

MAX_UNPACKED_BYTES = 30_000_000
MAX_ROWS, MAX_COLUMNS = 2000, 200
SAVE_AGAIN = "save the sheet as .xlsx, .ods or CSV"
# These stand in for a cell's text. Read as empty, such a cell could make a card cheaper.
FAILED = "the cell shows a formula's error, such as #REF!; mend it"
UNCOMPUTED = "the formula has no stored result; recalculate and save the file in a spreadsheet"

_LAST_ROW = 2**20  # of any spreadsheet
_STRICT_NAMESPACE = rb"http://purl\.oclc\.org/ooxml/(\w+)/"
_USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"


class Line(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


# Each line, and the columns in which it is merged downwards, with the last row of each.
_Rows = Iterator[tuple[Line, dict[int, int]]]


def sheets_of(data: bytes) -> list[tuple[str, Callable[[], Iterator[Line]]]]:
    with _reading():
        archive = ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"unpacked, the workbook is larger than the limit of {MAX_UNPACKED_BYTES:,} bytes"
        )
    with _reading():
        sheets = _ods(data) if "content.xml" in archive.namelist() else _xlsx(archive)
        return [(name, partial(_lines, rows)) for name, rows in sheets]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged archive raises errors of many unrelated kinds
        raise InputError(
            f"this is not a workbook that can be read ({quoted(str(error))}); {SAVE_AGAIN}"
        ) from None


def _lines(rows: Callable[[], _Rows]) -> Iterator[Line]:
    """A cell that is merged down over several rows belongs to each."""
    merged: dict[int, tuple[int, str]] = {}
    with _reading():
        for (number, cells), bottoms in rows():
            texts = {at: cell for at, cell in enumerate(cells) if cell and tidy(cell)}
            merged |= {at: (bottom, texts.get(at, "")) for at, bottom in bottoms.items()}
            if texts:
                texts |= {at: text for at, (bottom, text) in merged.items() if number <= bottom}
                width = min(max(texts), MAX_COLUMNS) + 1
                yield Line(number, [texts.get(at, "") for at in range(width)])


def _xlsx(archive: ZipFile) -> list[tuple[str, Callable[[], _Rows]]]:
    from openpyxl import load_workbook

    # openpyxl lacks the namespaces of Strict Open XML, so it gets a copy with the usual ones.
    with ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in set(archive.namelist()):
            copy.writestr(name, re.sub(_STRICT_NAMESPACE, _USUAL_NAMESPACE, archive.read(name)))
    book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    if not book.worksheets:
        raise InputError("it has no sheet")
    # XlsxWriter, and so pandas, stores 0 for each formula and asks the spreadsheet to recalculate.
    stale = re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml"))
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [(sheet.title, partial(_xlsx_rows, sheet, bool(stale))) for sheet in visible]


def _xlsx_rows(sheet: Any, stale: bool) -> _Rows:
    from openpyxl.utils import escape, range_boundaries

    # When it streams, openpyxl tells neither of these.
    uncomputed, merges = set(), dict[int, dict[int, int]]()
    for _, element in iterparse(sheet._get_source()):
        if element.tag.endswith("}c") and element.find("{*}f") is not None:
            result = element.findtext("{*}v")
            is_text = element.get("t") == "inlineStr" or (element.get("t"), result) == ("str", "")
            if not (result or is_text) or (stale and result == "0"):
                uncomputed.add(element.get("r"))
        elif element.tag.endswith("}mergeCell"):
            left, top, _, bottom = range_boundaries(element.attrib["ref"])
            merges.setdefault(top, {})[left - 1] = bottom
        elif element.tag.endswith("}row"):
            element.clear()

    def text(cell: Any) -> str:
        if getattr(cell, "coordinate", "") in uncomputed:
            return UNCOMPUTED
        if isinstance(cell.value, float):
            return f"{cell.value:.15g}"
        written = "" if cell.value is None else escape.unescape(str(cell.value))
        return FAILED if cell.data_type == "e" else written

    sheet.reset_dimensions()  # or each row is as wide as the widest
    for number, cells in zip(range(1, _LAST_ROW + 1), sheet.rows, strict=False):
        if cells:
            yield Line(number, list(map(text, cells))), merges.get(number, {})


def _ods(data: bytes) -> list[tuple[str, Callable[[], _Rows]]]:
    from odfdo import Document

    book = Document(io.BytesIO(data))
    visible = [table for at, table in enumerate(book.body.tables) if book.get_table_displayed(at)]
    return [(table.name or "", partial(_ods_rows, table)) for table in visible]


def _ods_rows(table: Any) -> _Rows:
    """odfdo's own iterators would write out every repeat of an empty row or cell."""
    top = 1
    for row in table.get_elements("descendant::table:table-row"):
        cells, bottoms = list[str](), {}
        for cell in row.children:
            if rows_spanned := cell.span_area()[1]:
                bottoms[len(cells)] = top + rows_spanned - 1
            times = min(cell.repeated or 1, MAX_COLUMNS - len(cells) + 1)
            cells += [_ods_text(cell)] * max(1, times)
        numbers = range(top, top := top + (row.repeated or 1))
        for number in numbers if tidy("".join(cells)) else numbers[:1]:
            yield Line(number, cells), bottoms


def _ods_text(cell: Any) -> str:
    if cell.is_covered():
        return ""
    if cell.get_attribute("calcext:value-type") == "error":
        return FAILED
    value = cell.get_value("string")
    with suppress(ValueError, TypeError):  # a type without its value
        value = cell.get_value(cell.type or "string")
    if value is None:
        return UNCOMPUTED if cell.formula else ""
    return str(value)
