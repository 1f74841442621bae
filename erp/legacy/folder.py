"""Reading the folder: which file is which table, and its rows as records. No database is touched."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from aradus.errors import Refused
from aradus.imports import sheets
from aradus.imports.columns import Column, fold, text, tidy
from aradus.imports.kinds import bad_row
from aradus.imports.tables import Options, Table
from erp.legacy import tally
from erp.legacy.loading import Loader, Source, Values
from erp.legacy.tables import LOADERS
from pipeline.runs import receiving

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".xlsb", ".ods")
NAMES = [
    *(name for each in LOADERS.values() for name in (each.name, each.lines_name) if name),
    tally.CONTROLS,
]
NO_ID = "(no id) "
"""Starts the id that is given to a row which has none of its own."""


class Folder:
    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.options, self.notes = path.resolve(), options, list[str]()
        self.files: dict[str, list[Path]] = defaultdict(list)
        names = {fold(each): each for each in NAMES}
        for file in sorted(self.path.glob("[!.~]*")):
            if file.suffix.lower() not in SUFFIXES:
                continue
            if (key := re.sub(r"\d+$", "", fold(file.stem))) not in names:
                fault = f"{file.name} is none of the tables {', '.join(NAMES)}. Rename it, or move it away."
                raise Refused(fault, code="unknown_table")
            self.files[names[key]].append(file)
        if not self.files:
            raise Refused(f"{path} is no folder with a table such as bills.csv.", code="no_tables")

    def sources(self, loader: type[Loader]) -> list[Source]:
        found: dict[str, Source] = {}
        for place, values, fault in self._rows(loader.name, loader.columns):
            legacy_id = values.pop("id") or ""
            if legacy_id in found:
                legacy_id, fault = "", f"{found[legacy_id].place} has its id, {legacy_id}, too. {fault}"
            legacy_id = legacy_id or NO_ID + place
            found[legacy_id] = Source(legacy_id, place, values, fault=fault)
        for place, values, fault in self._rows(loader.lines_name, loader.line_columns):
            legacy_id = values.pop(loader.line_columns[0].name) or NO_ID + place
            if legacy_id not in found:
                empty = dict.fromkeys(each.name for each in loader.columns[1:])
                alone = f"It is a line, but none of the {loader.name} has its id."
                found[legacy_id] = Source(legacy_id, place, empty, fault=alone)
            found[legacy_id].lines.append(values)
            found[legacy_id].fault += fault and f" {place}: {fault}"
        return loader.in_order(list(found.values()))

    def controls(self) -> list[list[str | None]]:
        rows = list(self._rows(tally.CONTROLS, tally.COLUMNS))
        if faults := [f"{place}: {fault}" for place, _, fault in rows if fault]:
            raise bad_row(faults[0])
        return [[None if each is None else str(each) for each in values.values()] for _, values, _ in rows]

    def read_file(self, name: str) -> bytes:
        file = (self.path / name.replace("\\", "/")).resolve()
        if not file.is_relative_to(self.path):
            raise bad_row(f"“{name}” is outside the folder. Copy the file into it.")
        try:
            receiving.check_size(file.stat().st_size)
            return file.read_bytes()
        except OSError as error:
            raise bad_row(f"Cannot open “{name}”: {error.strerror}.") from error

    def _rows(self, name: str, columns: Sequence[Column]) -> Iterator[tuple[str, Values, str]]:
        for file in self.files.get(name, ()):
            try:
                table = Table(sheets.content_of(file), columns, self.options)
                rows, problems, notes = table.read()
            except Refused as refusal:
                raise Refused(f"{file.name}: {refusal}", code=refusal.code) from refusal
            self.notes += [f"{file.name}: {each}" for each in notes]
            read, faults = dict(rows) | dict(table.spoiled), dict(problems)
            for number, cells in table.lines:
                if number in faults:
                    read[number] = _with_unread(table, read.get(number), cells)
                if number in read:
                    yield f"{file.name}, row {number}", read[number], faults.get(number, "")


def _with_unread(table: Table, values: Values | None, cells: Sequence[object]) -> Values:
    """With no `values`, the row had too many cells to be read at all."""
    places = {name: table.headers[header] for name, header in table.mapping.items()}
    texts = {name: text(tidy(cells[at]) or "")[:2000] for name, at in places.items() if at < len(cells)}
    key = table.columns[0].name
    values = values or dict.fromkeys(each.name for each in table.columns) | {key: texts.get(key)}
    return values | {"unread": {name: each for name, each in texts.items() if values[name] is None}}
