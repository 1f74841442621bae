"""Finds the table in a file, maps its headers to columns, and reads its rows. No database is touched."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from statistics import mode
from typing import Any, NamedTuple

from aradus.errors import Refused
from aradus.imports import sheets
from aradus.imports.columns import Column, convention, fold, text, tidy
from aradus.imports.sheets import Line, Sheet

SUM = re.compile(r"(?:grand |sub)?totals?:?|sum(?:me)?:?|gesamt:?", re.IGNORECASE)
REMARK = re.compile(
    r"# |(?:generated|exported|printed|source|notes?)(?::| (?:on|by|at|from) )|\(?\d+ rows", re.I
)
ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")


@dataclass(frozen=True)
class Options:
    """What a person may say about a file. Whatever is left empty is found in the file."""

    sheet: str = ""
    header_row: int | None = None
    encoding: str = ""
    mapping: dict[str, str] = field(default_factory=dict)
    """From a column's name to its header in the file, or to nothing."""
    conventions: dict[str, str] = field(default_factory=dict)
    """By notation: `.` or `,` for `number`; `day-first` or `month-first` for `date`."""


class Row(NamedTuple):
    number: int
    values: dict[str, Any]
    """Every column's value; None where the cell is empty or the file lacks the column."""


class Problem(NamedTuple):
    row: int
    cause: str

    def __str__(self) -> str:
        return f"Row {self.row}: {self.cause}"


class Reading(NamedTuple):
    rows: list[Row]
    problems: list[Problem]
    notes: list[str]


class Table:
    def __init__(self, content: bytes, columns: Sequence[Column], options: Options) -> None:
        self.columns, self.options = columns, options
        self._known = {header for column in columns for header in column.headers}
        self._known.update(fold(header) for header in options.mapping.values() if header)
        self._faults: list[str] = []
        sheet, self.header = self._locate(
            [each for each in sheets.read(content, options.encoding) if each.top]
        )
        self.sheet = sheet.name
        self.lines = [line for line in sheet.lines if line.number > self.header.number]
        self.headers = _labels(self.header)
        self.mapping = self._map()
        if len(self.mapping) == 1 and not options.header_row:
            self._check_header()

    def check(self) -> None:
        """Refuses a table whose sheet or columns a person has yet to choose."""
        if self._faults:
            raise Refused(" ".join(self._faults), code="unclear_table")

    def read(self) -> Reading:
        self.check()
        reading = Reading([], [], [])
        if unused := [each for each in self.headers if each not in self.mapping.values()]:
            reading.notes.append(f"Columns not used: {', '.join(unused)}.")
        used = [(each, self.mapping[each.name]) for each in self.columns if each.name in self.mapping]
        lines, empty = list(self._records(reading)), dict.fromkeys(each.name for each in self.columns)
        conventions = self._conventions(used, lines)
        # Most columns repeat a few values, such as a country or a date.
        readers = [
            (column.name, header, lru_cache(maxsize=1000)(partial(column.read, conventions=conventions)))
            for column, header in used
        ]
        self.spoiled: list[Row] = []
        for line in lines:
            values, causes = dict(empty), []
            for name, header, read in readers:
                try:
                    values[name] = read(line.cells[self.headers[header]])
                except ValueError as error:
                    causes.append(f"{header}: {error}")
            if causes:
                reading.problems.append(Problem(line.number, " ".join(causes)))
            (self.spoiled if causes else reading.rows).append(Row(line.number, values))
        return reading

    def example(self, header: str) -> str:
        at = self.headers[header]
        cells = (tidy(line.cells[at]) for line in self.lines[: sheets.TOP] if at < len(line.cells))
        return next((text(cell) for cell in cells if cell is not None), "")

    def _locate(self, found: list[Sheet]) -> tuple[Sheet, Line]:
        self.sheets = [each.name for each in found if each.name]
        if self.options.sheet and self.options.sheet not in self.sheets:
            raise Refused(f"The file has no sheet “{self.options.sheet}” with rows.", code="unclear_table")
        ranked = [
            (self._fit(sheet, line), sheet, line)
            for sheet in found
            for line in sheet.top
            if self.options.sheet in ("", sheet.name) and self.options.header_row in (None, line.number)
        ]
        if not ranked:
            raise Refused("The file, or the row given as its header, is empty.", code="unclear_table")
        fit, sheet, header = max(ranked, key=lambda each: each[0])
        alike = dict.fromkeys(each.name for other, each, _ in ranked if other[0] == fit[0] > 0)
        if len(alike) > 1:
            self._faults.append(f"The sheets {' and '.join(alike)} could each be meant. Choose the sheet.")
        return sheet, header

    def _fit(self, sheet: Sheet, line: Line) -> tuple[int, int, int]:
        """The header names the most columns. Failing that, it is the first of many rows as wide as itself."""
        named = {key for cell in line.cells for key in _keys(str(cell)) if key in self._known}
        filled = _filled(line)
        if len(named) == 1 and any(
            _filled(each) >= filled > 1 for each in sheet.top if each.number < line.number
        ):
            named.clear()  # A value such as "supplier", under headers that are not known.
        as_wide = sum(len(each.cells) == len(line.cells) for each in sheet.top)
        return len(named), filled > 1, as_wide * filled

    def _map(self) -> dict[str, str]:
        mapping, names = {}, [column.name for column in self.columns]
        by_key = {fold(header): header for header in self.headers}
        for name, header in self.options.mapping.items():
            if name not in names:
                self._faults.append(f"“{name}” is not one of the columns {', '.join(names)}.")
            elif header and fold(header) not in by_key:
                self._faults.append(f"The file has no column “{header}”.")
            elif header:
                mapping[name] = by_key[fold(header)]
        for column in self.columns:
            if column.name not in self.options.mapping:
                free = [each for each in self.headers if each not in mapping.values()]
                if header := self._header_of(column, free):
                    mapping[column.name] = header
            if column.required and column.name not in mapping:
                self._faults.append(
                    f"No column is headed “{column.name}”: row {self.header.number} has "
                    f"{', '.join(list(self.headers)[:30])}. Rename one, or say which it is."
                )
        return mapping

    def _check_header(self) -> None:
        (header,) = self.mapping.values()
        at, cells = self.headers[header], self.header.cells
        if any(each.cells != cells and each.cells[at : at + 1] == cells[at : at + 1] for each in self.lines):
            self._faults.append(
                f"Row {self.header.number} looks like a record. Put a row of headers above it."
            )

    def _header_of(self, column: Column, headers: list[str]) -> str:
        keys = {header: _keys(str(self.header.cells[self.headers[header]])) for header in headers}
        for spelling in (0, 1):
            for wanted in column.headers:
                if found := [header for header in headers if keys[header][spelling] == wanted]:
                    if len(found) > 1:
                        self._faults.append(f"{' and '.join(found)} could each be {column.name}. Say which.")
                    return found[0] if len(found) == 1 else ""
        return ""

    def _records(self, reading: Reading) -> Iterator[Line]:
        """The rows with tidy cells, less repeated headers, sums and remarks."""
        heading, width = [tidy(cell) for cell in self.header.cells], len(self.header.cells)
        # Some programs end every row with a separator, so only a row longer than most is suspect.
        longest = max(width, mode([len(line.cells) for line in self.lines] or [0]))
        for number, raw in self.lines:
            cells = [*map(tidy, raw), *[None] * (width - len(raw))]
            filled = [cell for cell in cells if cell is not None]
            if not filled or cells[:width] == heading:
                continue
            if _is_no_record(filled):
                reading.notes.append(
                    f"Row {number} (“{text(filled[0])[:60]}”) is taken for a sum or a remark."
                )
            elif len(raw) > longest or any(cell is not None for cell in cells[width:]):
                cause = (
                    "It has more cells than the header. Put quotation marks around a value with a separator."
                )
                reading.problems.append(Problem(number, cause))
            else:
                yield Line(number, cells)

    def _conventions(self, used: list[tuple[Column, str]], lines: list[Line]) -> dict[str, str]:
        settled = {}
        for notation in {column.parse for column, _ in used if isinstance(column.parse, str)}:
            places = [self.headers[header] for column, header in used if column.parse == notation]
            cells = (line.cells[at] for line in lines for at in places)
            settled[notation] = self.options.conventions.get(notation) or convention(notation, cells)
        return settled


def _filled(line: Line) -> int:
    return sum(cell != "" for cell in line.cells)


def _keys(header: str) -> tuple[str, str]:
    """As written, and without an aside such as “(optional)”."""
    return fold(header), fold(ASIDE.sub("", header))


def _labels(header: Line) -> dict[str, int]:
    """Each header's position, under a label that tells repeated ones apart."""
    labels, seen = {}, Counter[str]()
    for at, cell in enumerate(header.cells):
        if label := text(tidy(cell) or ""):
            seen[label] += 1
            labels[label if seen[label] == 1 else f"{label} ({seen[label]})"] = at
    return labels


def _is_no_record(filled: list[Any]) -> bool:
    first = str(filled[0])
    if not any(map(str.isalnum, first)):  # A rule, or a row of currency signs under the headers.
        return not any(any(map(str.isalnum, str(cell))) for cell in filled)
    if SUM.fullmatch(first):
        return not any(re.search(r"[^\W\d]{2}", str(cell)) for cell in filled[1:])
    return len(filled) == 1 and bool(REMARK.match(first))
