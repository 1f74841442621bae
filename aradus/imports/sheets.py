"""A file as rows of cells, whatever it was saved as."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from aradus.errors import Refused, TooLarge

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_ROWS = 250_000
MAX_CELLS = 10_000_000
TOP = 50
"""The header is looked for in this many rows."""

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""A short file gives too little to tell Windows' code pages apart, so any other has to be named."""
CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"')
SHARED_TEXTS, SHARED_TEXT = "xl/sharedStrings.xml", re.compile(rb't="s"[^<]{0,200}<v>(\d+)')
ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|cell)[ />][^<>]*")
REPEATED = re.compile(rb'-repeated="(\d{1,12})')


class Line(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: Sequence[Any]


class Sheet(NamedTuple):
    name: str
    top: list[Line]
    lines: Iterator[Line]
    """All of them, read only when asked for."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"The file is over {MAX_BYTES >> 20} MB. Split it.", code="too_large")


def content_of(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refused(f"Cannot open {file}: {error.strerror}.", code="unreadable") from error


def read(content: bytes, encoding: str = "", most_cells: int = MAX_CELLS) -> list[Sheet]:
    """A workbook's visible sheets, or a text file as each separator would split it."""
    check_size(len(content))
    if content.startswith((ZIP, OLE)):
        return _workbook(content, most_cells)
    text = content.decode("utf-8-sig", errors="replace")
    # Valid UTF-8 is never guessed at: the detector takes a short file with “−” or “Müller” for Windows Western.
    if encoding or "\ufffd" in text or "\0" in text:
        best = charset_normalizer.from_bytes(
            content, cp_isolation=[encoding] if encoding else ENCODINGS
        ).best()
        text = "\0" if best is None else str(best)
    if "\0" in text or content.startswith(b"%PDF"):
        raise _unreadable("It is neither a workbook nor text in a known encoding. Save it as CSV UTF-8.")
    return [
        Sheet("", list(islice(_filled(_split(text, each, strict=False)), TOP)), _filled(_split(text, each)))
        for each in SEPARATORS
    ]


def _split(text: str, separator: str, *, strict: bool = True) -> Iterator[Line]:
    number, file = 0, io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(reader, 1):
            yield Line(number, cells)
    except csv.Error as error:
        if strict:
            raise _unreadable(f"Row {number + 1} has a stray quotation mark or an endless cell.") from error


def _workbook(content: bytes, most_cells: int) -> list[Sheet]:
    try:
        if content.startswith(ZIP):
            _check_extent(zipfile.ZipFile(io.BytesIO(content)), most_cells)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in shown}
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError) as error:
        raise _unreadable("It is damaged, locked by a password, or no workbook. Save it again.") from error
    return [
        Sheet(name, list(islice(_filled(_cells(sheet)), TOP)), _filled(_cells(sheet)))
        for name, sheet in sheets.items()
        if sheet.height
    ]


def _check_extent(archive: zipfile.ZipFile, most_cells: int) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner could exhaust the memory."""
    _check_unpacked(sum(each.file_size for each in archive.infolist()))
    names = archive.namelist()
    texts = archive.read(SHARED_TEXTS).split(b"</si>") if SHARED_TEXTS in names else []
    lengths = {b"%d" % at: len(text) for at, text in enumerate(texts) if len(text) > 100}
    cells = unpacked = 0
    for name in names:
        if name.startswith("xl/worksheets/"):
            cells += _xlsx_extent(part := archive.read(name))
            unpacked += sum(lengths.get(each[1], 0) for each in SHARED_TEXT.finditer(part)) if lengths else 0
        elif name == "content.xml":
            cells += sum(map(_ods_extent, archive.read(name).split(b"</table:table>")))
    _check_unpacked(unpacked)
    if cells > most_cells:
        raise TooLarge(
            f"The workbook spans over {most_cells:,} cells. Copy the table alone to a new one.",
            code="too_large",
        )


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLarge(
            f"The workbook unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Split it.", code="too_large"
        )


def _xlsx_extent(sheet: bytes) -> int:
    columns, last = {b"A"}, 0
    for address in CELL_ADDRESS.finditer(sheet):
        columns.add(address[1])
        last = max(last, int(address[2]))
    letters = max(columns, key=lambda each: (len(each), each))
    return last * sum((code - 64) * 26**place for place, code in enumerate(reversed(letters[:9])))


def _ods_extent(sheet: bytes) -> int:
    row = column = height = width = 0
    for tag in ODS_TAG.finditer(sheet):
        times = int(repeated[1]) if (repeated := REPEATED.search(tag[0])) else 1
        row, column = (row + times, 0) if tag[1] == b"row" else (row, column + times)
        if b"value-type" in tag[0]:
            height, width = row, max(width, column)
    return height * width


def _cells(sheet: Any) -> Iterator[Line]:
    margin = [""] * sheet.start[1]  # The empty columns on the left, which the library leaves out.
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        yield Line(number, margin + cells)


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    kept = (line for line in lines if any(not isinstance(cell, str) or cell.strip() for cell in line.cells))
    for count, line in enumerate(kept):
        if count > MAX_ROWS:
            raise TooLarge(f"The file has over {MAX_ROWS:,} rows. Split it.", code="too_large")
        yield line


def _unreadable(cause: str) -> Refused:
    return Refused(f"The file cannot be read. {cause}", code="unreadable")
