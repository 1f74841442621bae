"""The figures under a table's heading: which column each is in, and what each column holds."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from pipeline.reading import vocabulary
from pipeline.reading.layout.lines import Line
from pipeline.reading.layout.sheet import PrintedNumber, Sheet
from pipeline.reading.layout.tables import Column, Heading
from pipeline.reading.values import currencies

FIGURES = frozenset({"quantity", "unit_price", "amount", "discount", "tax_rate", "tax"})
FACTORS = ("quantity", "unit_price", "amount")
WORD = re.compile(r"[^\W\d_]+")
SAMPLE = 40
HIGHEST_RATE = 40

Cells = dict[Column, PrintedNumber]
Triple = tuple[Column | None, Column | None, Column]


def multiplies(quantity: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    if not (quantity and price and amount):
        return False
    slack = Decimal("0.011") + min(abs(quantity) / 200, abs(amount) / 500)
    return abs(abs(quantity * price) - abs(amount)) <= slack


def multiplies_in_bulk(quantity: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    """Cable, screws and resin are priced by the hundred or the thousand."""
    bases = (each for each in (100, 1000) if quantity and quantity * 10 >= each)
    return any(multiplies(quantity and quantity / base, price, amount) for base in bases)


def is_unit(word: str) -> bool:
    return "unit" in vocabulary.lexicon("units").concepts_of(word)


def cells_of(sheet: Sheet, heading: Heading, line: Line) -> Cells:
    cells: Cells = {}
    for printed in sheet.numbers[line.index]:
        column = _column_for(heading, printed, cells)
        if column in cells:
            _make_room(heading.columns, cells, column, printed)
        elif column:
            cells[column] = printed
    return cells


def roles_of_columns(heading: Heading, rows: list[Cells]) -> dict[Column, str]:
    """What the headings say, put right by which columns multiply."""
    sample = rows[:SAMPLE]
    used = [column for column in heading.columns if any(column in cells for cells in sample)]
    triple = max(_triples(used), key=lambda each: _fit(each, sample), default=(None, None, None))
    roles = {column: name for column, name in zip(triple, FACTORS, strict=True) if column}
    for column, name in product(used, ("discount", "tax_rate", "tax")):
        if name in column.concepts and column not in roles:
            role = "tax_rate" if name == "tax" and _holds_rates(column, sample) else name
            if role not in roles.values():
                roles[column] = role
    return roles


def _column_for(heading: Heading, printed: PrintedNumber, cells: Cells) -> Column | None:
    span = printed.span
    before, after = _are_words(span.before), _are_words(span.after)
    if before and after:
        return None
    column = heading.column_of(span)
    if "description" in column.concepts and span.text != span.phrase.text and not before and not after:
        # "4,000 KG" under both tiers of a heading is no description.
        over = (each for each in heading.columns if each.x0 < span.x1 and span.x0 < each.x1)
        column = next((each for each in over if "quantity" in each.concepts), column)
    if "description" in column.concepts:
        if span.x0 < column.x1 or span.text != span.phrase.text:
            return None
        free = [each for each in heading.columns if each not in cells and each.concepts & FIGURES]
        return min(free, key=lambda each: each.distance(span), default=None) if printed.number.money else None
    # A number that touches words is a cell only when it stands squarely under its heading.
    apart = span.x1 < column.x0 or span.x0 > column.x1 + span.size
    return None if (before or after) and (apart or not column.concepts & FIGURES) else column


def _are_words(folded: str) -> bool:
    return any(
        len(word) > 1 and not is_unit(word) and not currencies.meanings(word.upper())
        for word in WORD.findall(folded)
    )


def _make_room(columns: list[Column], cells: Cells, column: Column, printed: PrintedNumber) -> None:
    """Of two figures under one heading, the further moves to the free column on its side."""
    at, held = columns.index(column), cells[column]
    left = next((each for each in columns[max(at - 1, 0) : at] if each.concepts & FIGURES), None)
    right = next(iter(columns[at + 1 :]), None)
    if left and left not in cells and (not right or left.distance(held.span) < right.distance(printed.span)):
        cells[left], cells[column] = held, printed
    elif right and right not in cells:
        cells[right] = printed
    elif printed.number.money:
        cells[column] = printed


def _triples(used: list[Column]) -> Iterator[Triple]:
    def able(*concepts: str) -> list[Column]:
        return [each for each in used if not each.concepts or each.concepts & set(concepts)]

    quantities, prices = able("quantity", "unit", "other"), able("unit_price", "amount", "unit")
    for quantity, price, amount in product(
        [*quantities, None], [*prices, None], able("amount", "unit_price")
    ):
        if amount not in (quantity, price) and (price is None or price is not quantity):
            yield quantity, price, amount


def _fit(triple: Triple, sample: list[Cells]) -> float:
    values = [[cells[each].number.value if each in cells else None for each in triple] for cells in sample]
    counted = bool(triple[0] and "quantity" in triple[0].concepts)
    multiplied = sum(multiplies(*each) or (counted and multiplies_in_bulk(*each)) for each in values)
    named = sum(
        (1.0 if name in column.concepts else -0.6) * (1.5 if name == "amount" else 1.0)
        for column, name in zip(triple, FACTORS, strict=True)
        if column
    )
    quantity, price, amount = triple
    complete = sum(None not in each for each in values)
    # One row in many that multiplies is chance, or a row with no discount.
    proved = 3 * min(3 * multiplied / max(complete, 1), 1.0) + multiplied / len(values)
    filled = sum(each[2] is not None for each in values) / len(values)
    backwards = bool(price and price.x0 > amount.x0)
    in_cents = bool(quantity and not quantity.concepts and _all_money(quantity, sample))
    in_cents = in_cents or bool(
        quantity and price and _are_whole(price, sample) and not _are_whole(quantity, sample)
    )
    return proved + named + filled - backwards - 0.3 * in_cents + amount.x0 / 10_000


def _all_money(column: Column, sample: list[Cells]) -> bool:
    return all(cells[column].number.money for cells in sample if column in cells)


def _are_whole(column: Column, sample: list[Cells]) -> bool:
    return all(cells[column].number.value % 1 == 0 for cells in sample if column in cells)


def _holds_rates(column: Column, sample: list[Cells]) -> bool:
    first = next(cells[column].number for cells in sample if column in cells)
    return first.percent or "%" in column.words or (not first.money and first.value <= HIGHEST_RATE)
