"""Lays an e-invoice out as pages that a person can read, noting where each value stands."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import pymupdf

from pipeline.reading import schemas
from pipeline.reading.einvoice.values import EInvoice
from pipeline.reading.inputs import boxes
from pipeline.reading.inputs.pdf import raster
from pipeline.reading.page import Box, Page, Word
from pipeline.reading.results import Source

WIDTH, HEIGHT, MARGIN = 595.0, 842.0, 42.0
LEFT, MIDDLE, RIGHT = MARGIN, WIDTH / 2, WIDTH - MARGIN
HALVES = (LEFT, MIDDLE), (MIDDLE, RIGHT)
GUTTER = 6.0
LEADING = 1.35
MAX_CONTEXT = 2000

AMOUNTS = (
    "discount",
    "charges",
    "subtotal",
    "tax",
    "rounding",
    "total",
    "withholding",
    "prepaid_amount",
    "amount_due",
)
PAYMENT = ("settlement", "bank_account", "payment_reference", "payment_terms", "reverse_charge")
COLUMN_WIDTHS = {
    "line_number": 24,
    "sku": 62,
    "price_base_quantity": 28,
    "unit": 36,
    "tax_rate": 34,
    "amount": 66,
    "base": 66,
}


class Cell(NamedTuple):
    text: str
    left: float
    right: float
    size: float = 9.0
    bold: bool = False
    flush_right: bool = False


class Drawing:
    def __init__(self, invoice: EInvoice) -> None:
        self._data, self._context = invoice.data, invoice.context
        self._rules = schemas.properties_for(self._data["document_type"])
        self.pages: list[Page] = []
        self.rules: list[list[float]] = []
        """For each page, the heights of its ruled lines."""
        self.sources: dict[str, Source] = {}
        self.cells: dict[str, list[dict[str, Source]]] = {}
        self._new_page()
        self._heading(invoice.syntax)
        self._parties()
        self._facts()
        self._table("line_items")
        self._totals()
        self._table("tax_lines")
        self._payment()

    def _heading(self, syntax: str) -> None:
        title = Cell(_shown(self._data["document_type"], "choice"), LEFT, MIDDLE, size=20, bold=True)
        origin = Cell(f"Drawn from {syntax} XML", MIDDLE, RIGHT, size=8, flush_right=True)
        self.sources |= self._row({"document_type": title}, origin)
        self._rule()

    def _parties(self) -> None:
        roles = (name.removesuffix("_name") for name in self._rules if name.endswith("_name"))
        sides = dict(zip(roles, HALVES, strict=False))
        self._row(
            {}, *(Cell(self._rules[f"{role}_name"]["title"], *at, size=8) for role, at in sides.items())
        )
        names = {f"{role}_name": at for role, at in sides.items()}
        self.sources |= self._row({name: Cell(self._text(name), *at, 11, True) for name, at in names.items()})
        self._row({}, *(Cell(self._said(f"{role}_address", ", "), *at) for role, at in sides.items()))
        self._labelled({f"{role}_tax_id": at for role, at in sides.items()})
        self._rule()

    def _facts(self) -> None:
        """Whatever is stated and has no other place."""
        elsewhere = {*self.sources, *AMOUNTS, *PAYMENT, "line_items", "tax_lines"}
        names = [name for name, value in self._data.items() if value and name not in elsewhere]
        for at in range(0, len(names), 2):
            self._labelled(dict(zip(names[at:], HALVES, strict=False)))

    def _totals(self) -> None:
        self._rule()
        for name in AMOUNTS:
            self._labelled({name: (MIDDLE + 60, RIGHT)}, bold=name == "total", flush_right=True)

    def _payment(self) -> None:
        self._rule()
        for name in PAYMENT:
            self._labelled({name: (LEFT, RIGHT)})
        if others := self._context.get("bank_account", [])[1:]:
            self._row({}, Cell(f"Other accounts: {', '.join(others)}"[:MAX_CONTEXT], LEFT, RIGHT))
        self._y += 10
        self._row({}, Cell(self._said("notes", " · "), LEFT, RIGHT, size=8))

    def _labelled(self, places: dict[str, tuple[float, float]], **style: Any) -> None:
        present = {name: at for name, at in places.items() if self._data.get(name) is not None}
        labels = [Cell(self._rules[name]["title"], left, left + 90) for name, (left, _) in present.items()]
        values = {
            name: Cell(self._text(name), left + 90, right, **style) for name, (left, right) in present.items()
        }
        self.sources |= self._row(values, *labels)

    def _table(self, name: str) -> None:
        if not (rows := self._data.get(name)):
            return
        rules = self._rules[name]["items"]["properties"]
        columns = dict(_columns(rules, rows))
        titles = [cell._replace(text=rules[key]["title"], bold=True) for key, cell in columns.items()]
        self._y += 12
        self.cells[name] = []
        for index, row in enumerate(rows):
            if self._made_room(60) or not index:
                self._row({}, *titles)
                self._rule(space=2)
            self.cells[name].append(
                self._row({key: cell._replace(text=row[key] or "") for key, cell in columns.items()})
            )

    def _row(self, named: dict[str, Cell], *unnamed: Cell) -> dict[str, Source]:
        """Write cells side by side, and answer where the named ones stand."""
        cells = [
            (name, cell, _wrapped(cell)) for name, cell in (*named.items(), *(("", each) for each in unnamed))
        ]
        height = max((len(lines) * cell.size * LEADING for _, cell, lines in cells), default=0)
        self._made_room(height)
        page, sources = self.pages[-1], {}
        for name, cell, lines in cells:
            words = list(_placed(cell, lines, self._y))
            page.words += words
            if name and words:
                sources[name] = Source(
                    page.number, page.fractions(boxes.around(map(boxes.of, words))), cell.text
                )
        self._y += height + 2 * bool(height)
        return sources

    def _rule(self, space: float = 8) -> None:
        self.rules[-1].append(self._y + space / 2 - 1)
        self._y += space + 2

    def _made_room(self, height: float) -> bool:
        full = self._y + height > HEIGHT - MARGIN and self._y > MARGIN
        if full:
            self._new_page()
        return full

    def _new_page(self) -> None:
        self.pages.append(Page(len(self.pages) + 1, WIDTH, HEIGHT, []))
        self.rules.append([])
        self._y = MARGIN

    def _text(self, name: str) -> str:
        return _shown(self._data[name], self._rules[name]["x-kind"])

    def _said(self, name: str, between: str) -> str:
        return between.join(self._context.get(name, ()))[:MAX_CONTEXT]

    def as_pdf_page(self, number: int) -> pymupdf.Page:
        sheet = raster.drawn(self.pages[number - 1].words, WIDTH, HEIGHT)
        for y in self.rules[number - 1]:
            sheet.draw_line((LEFT, y), (RIGHT, y), color=(0.7, 0.7, 0.7), width=0.5)
        return sheet


def _shown(value: Any, kind: str) -> str:
    if kind == "codes":
        return ", ".join(value)
    if kind == "boolean":
        return "Yes" if value else "No"
    return value.replace("_", " ").capitalize() if kind == "choice" else value or ""


def _columns(rules: dict[str, Any], rows: list[dict[str, Any]]) -> Iterator[tuple[str, Cell]]:
    """The columns in use, ending at the right margin. The description takes what is left."""
    used = [key for key in rules if any(row[key] is not None for row in rows)]
    widths = {key: float(COLUMN_WIDTHS.get(key, 50)) for key in used}
    if "description" in widths:
        widths["description"] += RIGHT - LEFT - sum(widths.values())
    left = RIGHT - sum(widths.values())
    for key, width in widths.items():
        numeric = key not in ("line_number", "description", "sku", "buyer_sku", "order_number", "unit")
        yield key, Cell("", left + GUTTER * (key == "unit"), left + width, size=8, flush_right=numeric)
        left += width


def _wrapped(cell: Cell) -> list[list[str]]:
    room = (cell.right - cell.left - GUTTER) / cell.size
    lines: list[list[str]] = []
    used = 0.0
    for word in (piece for each in cell.text.split() for piece in _pieces(each, room, cell.bold)):
        width = _width(word, cell.bold)
        if not lines or used + width > room:
            lines.append([])
            used = 0
        lines[-1].append(word)
        used += width + _advance(" ", cell.bold)
    return lines


def _pieces(word: str, room: float, bold: bool) -> Iterator[str]:
    """A word too long for its cell is broken."""
    start, used = 0, 0.0
    for index, letter in enumerate(word):
        used += _advance(letter, bold)
        if used > room and index > start:
            yield word[start:index]
            start, used = index, _advance(letter, bold)
    yield word[start:]


def _placed(cell: Cell, lines: list[list[str]], top: float) -> Iterator[Word]:
    for line in lines:
        x = cell.right - _width(" ".join(line), cell.bold) * cell.size if cell.flush_right else cell.left
        for text in line:
            box: Box = x, top, x + _width(text, cell.bold) * cell.size, top + cell.size
            yield Word(text, *box, cell.size, cell.bold)
            x = box[2] + _advance(" ", cell.bold) * cell.size
        top += cell.size * LEADING


def _width(text: str, bold: bool) -> float:
    return sum(_advance(letter, bold) for letter in text)


@cache
def _advance(letter: str, bold: bool) -> float:
    return raster.font(bold).glyph_advance(ord(letter))
