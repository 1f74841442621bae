"""The rows under one heading of an invoice's table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product

from pipeline.reading import vocabulary
from pipeline.reading.invoice.captions import Roles, ends_table, roles_of
from pipeline.reading.invoice.figures import has_words
from pipeline.reading.layout.lines import Line, Span
from pipeline.reading.layout.sheet import PrintedNumber, Sheet
from pipeline.reading.layout.tables import Column, Heading
from pipeline.reading.values import currencies

FIGURES = frozenset({"quantity", "unit_price", "amount", "discount", "tax_rate", "tax"})
WORDS = re.compile(r"[^\W\d_]+")
SAMPLE = 40

Cells = dict[Column, PrintedNumber]


@dataclass(slots=True)
class Row:
    figures: dict[str, PrintedNumber]
    lines: list[Line]
    """Those with its figures."""
    texts: dict[str, list[Span]] = field(default_factory=dict)
    after_sum: bool = False
    """A sum stands between it and the row before, so it may be no row at all."""

    def value(self, name: str) -> Decimal | None:
        return self.figures[name].number.value if name in self.figures else None

    @property
    def multiplies(self) -> bool:
        return multiplies(self.value("quantity"), self.value("unit_price"), self.value("amount"))


def multiplies(quantity: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    if not (quantity and price and amount):
        return False
    return abs(abs(quantity * price) - abs(amount)) <= Decimal("0.011") + min(
        abs(quantity) / 200, abs(amount) / 500
    )


def is_unit(word: str) -> bool:
    return "unit" in vocabulary.lexicon("units").concepts_of(word)


class Body:
    """The lines from a heading to the next one."""

    def __init__(self, sheet: Sheet, heading: Heading, lines: list[Line]) -> None:
        self.sheet, self.heading, self.lines = sheet, heading, lines
        self.cells = {line.index: cells for line in lines if (cells := self._cells(line))}
        self.roles = self._roles()

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        loose: list[Line] = []
        closed, added = False, Decimal(0)
        for line in self.lines:
            cells = self.cells.get(line.index, {})
            row = Row(
                {self.roles[column]: cell for column, cell in cells.items() if column in self.roles}, [line]
            )
            if not {"amount", "unit_price", "quantity"} & row.figures.keys():
                loose.append(line)
                continue
            row.texts = self._texts(line, row)
            caption = self._caption(row)
            if "carried" in caption:
                continue
            if rows and not closed and _completes(rows[-1], row):
                added += row.value("amount") or 0
                _merge(rows[-1], row)
            elif self._is_sum(row, caption, added if rows else None, len(rows)):
                closed = True
                self._attach(loose, rows[-1] if rows else None, None)
            elif "amount" in row.figures or not closed:
                row.after_sum, closed = closed and not row.multiplies, False
                self._attach(loose, rows[-1] if rows else None, row)
                added += row.value("amount") or 0
                rows.append(row)
            loose = []
        self._attach(loose, rows[-1] if rows else None, None)
        return _without_fragments(rows)

    def _cells(self, line: Line) -> Cells:
        cells: Cells = {}
        for printed in self.sheet.numbers[line.index]:
            span = printed.span
            before, after = _are_words(span.before), _are_words(span.after)
            column = self.heading.column_of(span)
            if (before and after) or (
                column.concepts and not column.concepts & FIGURES and not printed.number.money
            ):
                continue
            if column.concepts and not column.concepts & FIGURES:
                if before or after or "description" not in column.concepts:
                    continue
                column = self._nearest_free(span, cells) or column
            if (before or after) and (span.x1 < column.x0 or span.x0 > column.x1 + span.size):
                continue
            if column in cells:
                self._make_room(cells, column, printed)
            else:
                cells[column] = printed
        return cells

    def _nearest_free(self, span: Span, cells: Cells) -> Column | None:
        free = [each for each in self.heading.columns if each not in cells and each.concepts & FIGURES]
        return min(free, key=lambda each: each.distance(span), default=None)

    def _make_room(self, cells: Cells, column: Column, printed: PrintedNumber) -> None:
        """Of two figures under one heading, the further moves to the free column on its side."""
        columns = self.heading.columns
        at, held = columns.index(column), cells[column]
        left = (
            columns[at - 1]
            if at and columns[at - 1] not in cells and columns[at - 1].concepts & FIGURES
            else None
        )
        right = columns[at + 1] if at + 1 < len(columns) else None
        if left and (not right or left.distance(held.span) < right.distance(printed.span)):
            cells[left], cells[column] = held, printed
        elif right and right not in cells:
            cells[right] = printed
        elif printed.number.money:
            cells[column] = printed

    def _roles(self) -> dict[Column, str]:
        """What the headings say, put right by which columns multiply."""
        sample = list(self.cells.values())[:SAMPLE]
        used = [column for column in self.heading.columns if any(column in cells for cells in sample)]
        triple = max(
            self._triples(used), key=lambda each: self._fit(each, sample), default=(None, None, None)
        )
        roles = {
            column: name
            for column, name in zip(triple, ("quantity", "unit_price", "amount"), strict=True)
            if column
        }
        for column in used:
            percentages = any(cells[column].number.percent for cells in sample if column in cells)
            for name in ("discount", "tax_rate", "tax"):
                if name in column.concepts and column not in roles:
                    is_rate = name == "tax" and (percentages or "%" in column.words or _whole(column, sample))
                    if (role := "tax_rate" if is_rate else name) not in roles.values():
                        roles[column] = role
        return roles

    def _triples(self, used: list[Column]) -> Iterator[tuple[Column | None, ...]]:
        def able(*concepts: str) -> list[Column | None]:
            return [*(each for each in used if not each.concepts or each.concepts & set(concepts)), None]

        amounts = [each for each in able("amount", "unit_price") if each]
        for triple in product(able("quantity"), able("unit_price", "amount"), amounts):
            quantity, price, amount = triple
            if amount not in (quantity, price) and (price is None or price is not quantity):
                yield triple

    def _fit(self, triple: tuple[Column | None, ...], sample: list[Cells]) -> float:
        values = [
            [cells[each].number.value if each in cells else None for each in triple] for cells in sample
        ]
        multiplied = sum(multiplies(*each) for each in values)
        named = sum(
            (1.0 if name in column.concepts else -0.6) * (1.5 if name == "amount" else 1.0)
            for column, name in zip(triple, ("quantity", "unit_price", "amount"), strict=True)
            if column
        )
        _, price, amount = triple
        assert amount
        filled = sum(each[2] is not None for each in values) / len(values)
        backwards = bool(price and price.x0 > amount.x0)
        return (
            3 * min(multiplied, 1)
            + multiplied / len(values)
            + named
            + filled
            - backwards
            + amount.x0 / 10_000
        )

    def _texts(self, line: Line, row: Row | None) -> dict[str, list[Span]]:
        texts: dict[str, list[Span]] = {}
        cells = [each.span for each in self.cells.get(line.index, {}).values()] if row else []
        for piece in _between(line, cells):
            for name, span in self._named(piece, row):
                texts.setdefault(name, []).append(span)
        return texts

    def _named(self, piece: Span, row: Row | None) -> Iterator[tuple[str, Span]]:
        quantity = row.figures.get("quantity") if row else None
        column = self.heading.column_of(piece)
        first = piece.text.partition(" ")[0]
        alone = first == piece.text
        if (
            quantity
            and quantity.span.end + 1 >= piece.start > quantity.span.start
            and is_unit(piece.folded.partition(" ")[0])
        ):
            yield "unit", piece.part(0, len(first))
            if not alone:
                yield from self._named(piece.part(len(first) + 1), None)
        elif (
            ("unit" in column.concepts
            and alone)
            or (alone and quantity and piece.x0 > quantity.span.x0 and is_unit(piece.folded))
        ):
            if has_words(piece) or is_unit(piece.folded):
                yield "unit", piece
        elif (
            not alone
            and (lead := self.heading.column_of(piece.part(0, len(first)))).concepts & {"sku", "position"}
            and (any(map(str.isdigit, first)) and (lead is not column or first.isdigit()))
        ):
            if "sku" in lead.concepts:
                yield "sku", piece.part(0, len(first))
            yield from self._named(piece.part(len(first) + 1), row)
        elif alone and column.concepts & {"sku", "position"} and any(map(str.isdigit, first)):
            if "sku" in column.concepts or len(first) > 4:
                yield "sku", piece
        elif (has_words(piece) and (self._describes(piece, column))) or (alone and "description" in column.concepts and len(first) > 3):
            yield "description", piece

    def _describes(self, piece: Span, column: Column) -> bool:
        described = [each for each in self.heading.columns if "description" in each.concepts]
        if (
            not described
            or column in described
            or any(piece.x0 < each.x1 and each.x0 < piece.x1 for each in described)
        ):
            return True
        return (
            "other" not in column.concepts
            and not self.sheet.dates[piece.line.index]
            and (piece.x1 < described[-1].x0 or not column.concepts or piece.x0 < column.x0 - 4 * piece.size)
        )

    def _caption(self, row: Row) -> Roles:
        """What a row's words would say if it were a sum."""
        if "quantity" in row.figures and "unit_price" in row.figures and "description" in row.texts:
            return {}
        line = row.lines[0]
        last = max((each.span for each in row.figures.values()), key=lambda span: span.start)
        words = [each for each in self.sheet.leftward(last) if has_words(each)]
        roles: Roles = {}
        for each in words[:2] if len(line.text) < 200 else ():
            roles = roles_of(each.folded) | roles
        return roles

    def _is_sum(self, row: Row, caption: Roles, added: Decimal | None, count: int) -> bool:
        if row.multiplies and "description" in row.texts:
            return False
        if ends_table(caption) or caption.get("paid", 0.0) >= 2:
            return True
        if "amount" not in row.figures:
            return False
        if added is not None and row.value("amount") == added and not row.multiplies:
            return count > 1 or "description" not in row.texts or bool(caption)
        described = row.texts.get("description", [])
        start = next((each.x1 for each in self.heading.columns if "description" in each.concepts), None)
        indented = start is not None and all(each.x0 > start + 4 * each.size for each in described)
        return added is not None and len(row.figures) == 1 and indented and bool(caption or described)

    def _attach(self, loose: list[Line], above: Row | None, below: Row | None) -> None:
        """Gives each wrapped line of text to the row that it stands closest to."""
        chain = ([above.lines[-1]] if above else []) + loose + ([below.lines[0]] if below else [])
        gaps = [_gap(upper, lower) for upper, lower in zip(chain, chain[1:], strict=False)]
        gaps = ([] if above else [9.0]) + gaps + ([] if below else [9.0])
        cut = len(loose)
        if below:
            reach = 1.7 if "description" not in below.texts else 0.8 * max(gaps) if above else 0.9
            while cut and gaps[cut] < min(reach, 1.7) and gaps[cut] <= max(gaps[:cut]) + 0.1:
                cut -= 1
            for line in reversed(loose[cut:]):
                for name, spans in self._texts(line, None).items():
                    below.texts[name] = spans + below.texts.get(name, [])
        for line, gap in zip(loose[:cut], gaps, strict=False):
            if not above or gap > 1.9:
                break
            for name, spans in self._texts(line, None).items():
                above.texts.setdefault(name, []).extend(spans)


def _gap(upper: Line, lower: Line) -> float:
    return (lower.middle - upper.middle) / max(upper.size, lower.size) if upper.page is lower.page else 9.0


def _whole(column: Column, sample: list[Cells]) -> bool:
    numbers = [cells[column].number for cells in sample if column in cells]
    return not numbers[0].money and numbers[0].value <= 40


def _are_words(folded: str) -> bool:
    return any(
        len(word) > 1 and not is_unit(word) and not currencies.meanings(word.upper())
        for word in WORDS.findall(folded)
    )


def _between(line: Line, cells: list[Span]) -> Iterator[Span]:
    """The stretches of a line's phrases that the cells leave."""
    for phrase in line.phrases:
        at = phrase.start
        for start, end in [
            *sorted((cell.start, cell.end) for cell in cells if phrase.holds(cell)),
            (phrase.end, 0),
        ]:
            if at < start and (piece := Span(line, at, start).trimmed(" ")):
                yield piece
            at = end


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
        if "amount" in row.figures:
            row.after_sum, after_sum = after_sum, False
            kept.append(row)
    return kept
