"""One paper being printed: where the pen is, how things are written, and what has been put down so far."""

import datetime
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from babel import Locale
from stdnum import iban

from pipeline.reading.synthetic.content import Paper, Party
from pipeline.reading.synthetic.identifiers import is_iban
from pipeline.reading.synthetic.layout import Layout
from pipeline.reading.synthetic.printing.canvas import Align, Canvas
from pipeline.reading.synthetic.sums import add_up, minor_unit, rounded

FOOT = 92


class Sheet:
    def __init__(self, paper: Paper, layout: Layout) -> None:
        self.paper = paper
        self.layout = layout
        self.sums = add_up(paper)
        self.unit = minor_unit(paper.currency)
        self.sign = -1 if paper.document_type == "credit_note" and layout.negative_credit else 1
        self.canvas = Canvas(layout.page, layout.font, layout.size)
        self.left, self.right = layout.margin, self.canvas.width - layout.margin
        self.width = self.right - self.left
        self.bottom = self.canvas.height - FOOT
        self.leading = layout.size * 1.38
        self.y = layout.margin + layout.size
        self.gold: dict[str, Any] = {"document_type": paper.document_type, "currency": paper.currency}
        self.arguable: set[str] = set()
        """Fields that are not printed as such, but that a fair reader might work out."""

    def record(self, field: str, value: str | Decimal | datetime.date) -> None:
        self.gold[field] = str(rounded(value, self.unit) if isinstance(value, Decimal) else value)

    def label(self, key: str) -> str:
        return self.layout.label(key, self.paper.supplier.country)

    def caption(self, key: str) -> str:
        """A label that stands apart from its value."""
        return self.label(key).upper() if self.layout.capitals else self.label(key)

    def labelled(self, key: str, value: str) -> str:
        return f"{self.label(key)}{self.colon or ':' * self.label(key)[-1].isalpha()} {value}"

    @property
    def date_in(self) -> str:
        """A title gives the date only after the number."""
        numbered = self.layout.number_in_title and self.paper.number
        return "facts" if self.layout.date_in == "title" and not numbered else self.layout.date_in

    @property
    def colon(self) -> str:
        return (" :" if self.layout.language == "fr" else ":") if self.layout.colons else ""

    def phrase(self, key: str, **values: object) -> str:
        return self.layout.phrase(key, self.paper.supplier.country).format(**values)

    def date(self, day: datetime.date) -> str:
        return self.layout.notation.date(day, self.layout.language)

    def amount(self, value: Decimal, *, currency: bool = False) -> str:
        return self.price(rounded(value * self.sign, self.unit), currency=currency)

    def price(self, value: Decimal, *, currency: bool = False) -> str:
        notation = self.layout.notation
        return notation.money(value, self.paper.currency) if currency else notation.number(value)

    def address(self, party: Party) -> list[str]:
        abroad = self.paper.buyer is not None and self.paper.buyer.country != self.paper.supplier.country
        country = [Locale(self.layout.language).territories[party.country]] if abroad else []
        return [party.street, party.city, *country]

    def account(self, number: str) -> str:
        if is_iban(number):
            return f"IBAN{self.colon} {iban.format(number)}"
        return self.labelled("bank_account", number)

    def lines(
        self, x: float, y: float, lines: Iterable[str], *, align: Align = "left", size: float | None = None
    ) -> float:
        """Prints downwards from a baseline, and gives the next free one."""
        for line in lines:
            self.canvas.text(x, y, line, align=align, size=size)
            y += size * 1.38 if size else self.leading
        return y

    def paragraph(self, text: str, *, size: float | None = None) -> None:
        lines = self.canvas.wrap(text, self.width, size)
        self.make_room(len(lines) * self.leading)
        self.y = self.lines(self.left, self.y, lines, size=size) + self.leading * 0.35

    def make_room(self, height: float) -> None:
        if self.y + height > self.bottom:
            self.turn_page()

    def turn_page(self) -> None:
        self.canvas.new_page()
        top = self.layout.margin + self.layout.size
        running = f"{self.phrase(self.paper.document_type)} {self.paper.number or ''}".strip()
        self.canvas.text(self.left, top, self.paper.supplier.name, bold=True, colour=self.layout.accent)
        self.canvas.text(self.right, top, running, align="right")
        self.y = top + 2.5 * self.leading
