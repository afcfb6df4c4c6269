"""The visible sheets of an .xlsx or .ods file. Their rows are read only as far as they are used."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder, iterparse
from xml.parsers.expat import ParserCreate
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
        sheets = _ods(archive) if "content.xml" in archive.namelist() else _xlsx(archive)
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


def _ods(archive: ZipFile) -> list[tuple[str, Callable[[], _Rows]]]:
    parser, tree = ParserCreate(), TreeBuilder()  # this keeps the tags' short prefixes
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.ParseFile(archive.open("content.xml"))
    root = tree.close()
    hidden = {
        style.get("style:name")
        for style in root.iter("style:style")
        if any(each.get("table:display") == "false" for each in style)
    }
    visible = [t for t in root.iter("table:table") if t.get("table:style-name") not in hidden]
    return [(table.get("table:name", ""), partial(_ods_rows, table)) for table in visible]


def _ods_rows(table: Element) -> _Rows:
    top = 1
    for row in table.iter("table:table-row"):
        cells, bottoms = list[str](), {}
        for cell in row:
            if span := cell.get("table:number-rows-spanned"):
                bottoms[len(cells)] = top + int(span) - 1
            times = int(cell.get("table:number-columns-repeated", 1))
            cells += [_ods_text(cell)] * max(1, min(times, MAX_COLUMNS - len(cells) + 1))
        numbers = range(top, top := top + int(row.get("table:number-rows-repeated", 1)))
        for number in numbers if tidy("".join(cells)) else numbers[:1]:
            yield Line(number, cells), bottoms


def _ods_text(cell: Element) -> str:
    if cell.tag == "table:covered-table-cell":
        return ""
    if cell.get("calcext:value-type") == "error":
        return FAILED
    for kind in ("value", "boolean-value", "date-value", "string-value"):
        if value := cell.get(f"office:{kind}"):
            return value
    paragraphs = [each for each in cell if each.tag == "text:p"]
    if (
        not paragraphs
        and "table:formula" in cell.attrib
        and "office:string-value" not in cell.attrib
    ):
        return UNCOMPUTED
    for gap in cell.iter():
        if gap.tag in ("text:s", "text:tab", "text:line-break"):
            gap.text = " "
    return " ".join("".join(paragraph.itertext()) for paragraph in paragraphs)
