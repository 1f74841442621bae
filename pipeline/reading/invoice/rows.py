"""The rows under one heading of an invoice's table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, product

from pipeline.reading import vocabulary
from pipeline.reading.invoice import cells
from pipeline.reading.invoice.captions import Roles, ends_table, roles_of, unknown_words
from pipeline.reading.invoice.figures import has_words
from pipeline.reading.invoice.row_text import Texts, texts_of
from pipeline.reading.layout.lines import Line, Span
from pipeline.reading.layout.sheet import PrintedNumber, Sheet
from pipeline.reading.layout.tables import Heading

APART = 9.0
"""The gap, in ems, between lines that have nothing to do with each other."""
SAYS_QUANTITY = re.compile(r"\b(?:qty|quantity|menge|anzahl|qte|cant|aantal)\W*$")
TOTALS = frozenset({"total", "subtotal", "grand_total"})
TIMES = re.compile(r" ?[x×@*à]")


@dataclass(slots=True)
class Row:
    figures: dict[str, PrintedNumber]
    lines: list[Line]
    """Those with its figures."""
    texts: Texts = field(default_factory=dict)
    after_sum: bool = False
    """A sum stands between it and the row before, so it may be no row at all."""

    def value(self, name: str) -> Decimal | None:
        return self.figures[name].number.value if name in self.figures else None

    @property
    def multiplies(self) -> bool:
        quantity, price, amount = map(self.value, cells.FACTORS)
        if cells.multiplies(quantity, price, amount) or (quantity and price == amount == 0):
            return True
        if cells.multiplies_in_bulk(quantity, price, amount):
            return True
        if (
            quantity
            and price
            and amount
            and (tax := self.value("tax"))
            and cells.multiplies(quantity, price, amount - tax)
        ):
            return True
        if not (quantity and price and amount and (off := abs(self.value("discount") or Decimal(0)))):
            return False
        prices = price * (100 - off) / 100, price - off, price - off / quantity
        return any(cells.multiplies(quantity, each, amount) for each in prices)

    @property
    def says_total(self) -> bool:
        """Under a single row, the row of totals multiplies as well."""
        words = self.texts.get("description", [])
        return len(words) == 1 and bool(TOTALS & vocabulary.lexicon("sums").concepts_of(words[0].folded))

    def settle_quantity(self) -> None:
        """Where no number shows the decimal mark, as beside yen, the row says whether 12.000 is twelve."""
        printed, price, amount = self.figures.get("quantity"), self.value("unit_price"), self.value("amount")
        if printed and printed.number.ambiguous and price and amount:
            small = printed.number._replace(value=printed.number.value / 1000)
            # Roughly will do: the amount may be rounded to a whole yen, discounted or taxed.
            if abs(amount) <= 2 * abs(small.value * price):
                self.figures["quantity"] = printed._replace(number=small)

    def find_factors(self, others: list[PrintedNumber]) -> None:
        """Takes a quantity and a price from the row's text, as in "2 x 5.90", when they give its amount."""
        quantities = [self.figures["quantity"]] if "quantity" in self.figures else filter(_counts, others)
        quantities = sorted(quantities, key=lambda each: each.number.value % 1 != 0)
        priced = [self.figures["unit_price"]] if "unit_price" in self.figures else None
        for quantity, price in product(quantities, priced or [each for each in others if each.number.money]):
            if price is not quantity and cells.multiplies(
                quantity.number.value, price.number.value, self.value("amount")
            ):
                self.figures |= {"quantity": quantity, "unit_price": price}
                return


class Body:
    """The lines from a heading to the next one."""

    def __init__(self, sheet: Sheet, heading: Heading, lines: list[Line]) -> None:
        self.sheet, self.heading = sheet, heading
        self.lines = list(self._without_grids(lines))
        self._after_grids = {each for above, each in pairwise(self.lines) if each.index > above.index + 1}
        self.cells = {
            line.index: found for line in self.lines if (found := cells.cells_of(sheet, heading, line))
        }
        self.roles = cells.roles_of_columns(heading, list(self.cells.values()))
        amounts = [
            cell.number
            for row in self.cells.values()
            for column, cell in row.items()
            if self.roles.get(column) == "amount" and (cell.number.money or _fills_its_cell(cell))
        ]
        self.in_cents = sum(each.money for each in amounts) * 2 >= len(amounts)

    def rows(self, *, literal: bool = False) -> list[Row]:
        """When `literal`, only a caption with no unknown word is a sum's: "Oil change" and "Tax return" are rows."""
        rows: list[Row] = []
        loose: list[Line] = []
        closed, added = False, Decimal(0)
        for line in self.lines:
            closed |= line in self._after_grids
            if not (row := self._row(line)):
                loose.append(line)
                continue
            above = rows[-1] if rows and not closed else None
            caption = self._caption(row, literal or line is self.lines[0])
            if "carried" in caption:
                added = row.value("amount") or added
                continue
            adjusts = closed and not row.multiplies and bool(caption.keys() & {"discount", "charge"})
            if adjusts or self._is_sum(row, caption, added if rows else None, len(rows)):
                closed = True
                self._attach(loose, above, None)
            elif above and _completes(above, row):
                self._attach(loose, above, None)
                added += row.value("amount") or 0
                _merge(above, row)
            elif "amount" in row.figures or not closed:
                row.after_sum, closed = closed and not row.multiplies, False
                self._attach(loose, above, row)
                added += row.value("amount") or 0
                rows.append(row)
            loose = []
        self._attach(loose, rows[-1] if rows and not closed else None, None)
        return _without_fragments(rows)

    def _without_grids(self, lines: list[Line]) -> Iterator[Line]:
        """Captions of sums set side by side start another table, which has the rest of the page."""
        ended = None
        for line in lines:
            if line.page is not ended and self._heads_sums(line):
                ended = line.page
            if line.page is not ended:
                yield line

    def _heads_sums(self, line: Line) -> bool:
        if len(line.phrases) < 2 or any(each.number.money for each in self.sheet.numbers[line.index]):
            return False
        return sum(ends_table(roles_of(phrase.folded)) for phrase in line.phrases) >= 2

    def _row(self, line: Line) -> Row | None:
        found = self.cells.get(line.index, {})
        figures = {self.roles[column]: cell for column, cell in found.items() if column in self.roles}
        if "unit_price" in figures and figures["unit_price"].number.percent:
            del figures["unit_price"]
        if (amount := figures.get("amount")) and not self._may_be_amount(amount, figures):
            return None
        if figures.keys().isdisjoint(cells.FACTORS):
            return None
        row = Row(figures, [line])
        row.settle_quantity()
        if amount and not ("quantity" in figures and "unit_price" in figures):
            row.find_factors(
                [each for each in self.sheet.numbers[line.index] if each not in figures.values()][-6:]
            )
        blank = [cell.span for column, cell in found.items() if not column.concepts & {"sku", "description"}]
        blank += [_with_label(each.span) for each in row.figures.values() if each.span not in blank]
        quantity = row.figures.get("quantity")
        row.texts = texts_of(self.heading, line, blank, quantity and quantity.span)
        return row

    def _may_be_amount(self, amount: PrintedNumber, figures: dict[str, PrintedNumber]) -> bool:
        """A page number or a postcode may stand under the column too."""
        number = amount.number
        if number.percent:
            return False
        whole_row = "quantity" in figures and "unit_price" in figures
        return (
            number.money or not self.in_cents or (_fills_its_cell(amount) and (whole_row or not number.value))
        )

    def _caption(self, row: Row, literal: bool) -> Roles:
        """What a row's words would say if it were a sum."""
        if row.multiplies and "description" in row.texts and not row.says_total:
            return {}
        amount = row.figures.get("amount") or max(row.figures.values(), key=lambda each: each.span.start)
        roles: Roles = {}
        for words in [each for each in self.sheet.leftward(amount.span) if has_words(each)][:2]:
            if literal and unknown_words(words.folded) and "total" not in words.folded:
                continue
            roles = roles_of(words.folded, words.line.page.ocr) | roles
        return roles

    def _is_sum(self, row: Row, caption: Roles, added: Decimal | None, count: int) -> bool:
        if row.multiplies:
            return row.says_total and added is not None
        line = row.lines[0]
        dated = any(each.span.start == 0 for each in self.sheet.dates[line.index])
        priced = dated or ("quantity" in row.figures and "unit_price" in row.figures)
        if (ends_table(caption) or caption.get("paid", 0.0) >= 2) and not (priced and "total" not in caption):
            return True
        if "amount" not in row.figures or added is None:
            return False
        described = row.texts.get("description", [])
        if row.value("amount") == added:
            return count > 1 or not described or bool(caption)
        if len(row.figures) == 1 and not described and count and "%" in line.text and "sku" not in row.texts:
            return True
        start = next((each.x1 for each in self.heading.columns if "description" in each.concepts), None)
        indented = start is not None and all(each.x0 > start + 4 * each.size for each in described)
        return len(row.figures) == 1 and indented and bool(caption or described)

    def _attach(self, loose: list[Line], above: Row | None, below: Row | None) -> None:
        """Gives each wrapped line of text to the row that it stands closest to."""
        if not loose:
            return
        gaps = [
            _gap(above.lines[-1], loose[0]) if above else APART,
            *(_gap(upper, lower) for upper, lower in pairwise(loose)),
            _gap(loose[-1], below.lines[0]) if below else APART,
        ]
        cut = len(loose)
        # A row with no words of its own above or beside it has them under it.
        if below and not (above and "description" not in above.texts and gaps[0] <= 1.9):
            described = "description" in below.texts
            reach = min(0.8 * max(gaps) if above else 0.9, 1.7) if described else 2.0
            while cut and gaps[cut] < reach and gaps[cut] <= max(gaps[:cut]) + 0.1:
                cut -= 1
                for name, spans in texts_of(self.heading, loose[cut], []).items():
                    below.texts[name] = spans + below.texts.get(name, [])
        for line, gap in zip(loose[:cut], gaps, strict=False):
            if not above or gap > 1.9:
                break
            for name, spans in texts_of(self.heading, line, []).items():
                above.texts.setdefault(name, []).extend(spans)


def _fills_its_cell(printed: PrintedNumber) -> bool:
    """As a group of an account's or a telephone's digits does not."""
    return printed.span.text == printed.span.phrase.text


def _counts(printed: PrintedNumber) -> bool:
    """Any price is once itself, so a 1 counts only where it stands alone or is marked as a quantity."""
    span, number = printed
    marked = TIMES.match(span.after) or SAYS_QUANTITY.search(span.before) or span.text == span.phrase.text
    marked = marked or (not span.before and len(span.phrase.words) == 2)
    return not number.currency and not number.percent and (number.value != 1 or bool(marked))


def _with_label(figure: Span) -> Span:
    label = SAYS_QUANTITY.search(figure.before)
    return Span(figure.line, figure.start - len(label[0]), figure.end) if label else figure


def _gap(upper: Line, lower: Line) -> float:
    return (lower.middle - upper.middle) / min(upper.size, lower.size) if upper.page is lower.page else APART


def _completes(row: Row, rest: Row) -> bool:
    """Whether a line holds the figures that the row above it lacks."""
    if row.figures.keys() & rest.figures.keys() or _gap(row.lines[-1], rest.lines[0]) > 4.5:
        return False
    return "amount" not in row.figures or "description" not in rest.texts


def _merge(row: Row, rest: Row) -> None:
    row.figures |= rest.figures
    row.lines += rest.lines
    for name, spans in rest.texts.items():
        row.texts.setdefault(name, []).extend(spans)


def _without_fragments(rows: list[Row]) -> list[Row]:
    kept, after_sum = [], False
    for row in rows:
        after_sum |= row.after_sum
        # A form's unused rows show a zero and nothing else.
        if "amount" in row.figures and (row.texts or any(each.number.value for each in row.figures.values())):
            row.after_sum, after_sum = after_sum, False
            kept.append(row)
    return kept
