"""Lines with no heading over them, as on a till roll: the priced lines that add up to the sum under them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from pipeline.reading.invoice.captions import ends_table, roles_of, unknown_words
from pipeline.reading.invoice.cells import is_unit
from pipeline.reading.invoice.figures import caption_of, has_words
from pipeline.reading.invoice.row_text import pieces_between
from pipeline.reading.invoice.rows import Row
from pipeline.reading.layout.lines import Line
from pipeline.reading.layout.sheet import PrintedNumber, Sheet

FACTORS = re.compile(r"[\d.,]+ ?[x×@*] ?\D{0,4}[\d.,]+ ?\D{0,3}")
TAIL = re.compile(r"\s*(?:\S{0,3}|[\d.,]+ ?%)\s*")
"""What may follow a price on its line: a tax code or a rate."""


def rows_of(sheet: Sheet) -> list[Row]:
    rows: list[Row] = []
    # By the sum of the rows so far, the row that came next: a difference of two sums names a run of rows.
    running, added = {Decimal(0): 0}, Decimal(0)
    for line, amount in _priced_lines(sheet):
        caption = caption_of(sheet, amount.span)
        roles = roles_of(caption.folded, line.page.ocr) if caption else {}
        row, value = _row(sheet, line, amount), amount.number.value
        if rows and _takes_factors(sheet, rows[-1], line):
            continue
        run = rows[running[added - value] :] if value and added - value in running else []
        worded = roles.keys() <= {"tendered", "change", "rounding", "total"} and not line.page.ocr
        is_goods = caption and worded and roles.get("total", 0.0) < 1 and unknown_words(caption.folded)
        is_sum = ends_table(roles) and not row.multiplies and not is_goods
        if run and (
            is_sum
            or (
                not row.multiplies
                and (len(run) > 2 or any(each.multiplies for each in run))
                and run[0] is rows[0]
            )
        ):
            return run
        # Under prices that include tax, the subtotal is a little less than the rows, and the total is their sum.
        before_tax = is_sum and roles.get("net", 0.0) >= 2 and 3 * added < 4 * value < 4 * added
        if is_sum and not before_tax and max(roles, key=roles.__getitem__) not in ("tax", "rounding"):
            rows, running, added = [], {Decimal(0): 0}, Decimal(0)
        elif not is_sum and "carried" not in roles:
            running.setdefault(added, len(rows))
            rows.append(row)
            added += value
    return []


def _takes_factors(sheet: Sheet, row: Row, line: Line) -> bool:
    """Whether a line only shows how the row above it comes about, as "4 x 150.00" does."""
    if len(row.figures) > 1 or not FACTORS.fullmatch(line.folded):
        return False
    row.find_factors(sheet.numbers[line.index])
    return row.multiplies


def _priced_lines(sheet: Sheet) -> Iterator[tuple[Line, PrintedNumber]]:
    for line, printed in zip(sheet.lines, sheet.numbers, strict=True):
        priced = [each for each in printed if each.number.money]
        if priced and TAIL.fullmatch(line.text, priced[-1].span.end):
            yield line, priced[-1]


def _row(sheet: Sheet, line: Line, amount: PrintedNumber) -> Row:
    row = Row({"amount": amount}, [line])
    row.find_factors([each for each in sheet.numbers[line.index] if each.span.start < amount.span.start][-6:])
    pieces = pieces_between(line, [each.span for each in row.figures.values()])
    words = [
        each
        for each in pieces
        if each.start < amount.span.start and has_words(each) and not is_unit(each.folded)
    ]
    # Figures centred on a description of two lines stand between them.
    near = [
        each for each in sheet.beside(amount.span) if each.line is not line and each.x1 < line.words[0].x0
    ]
    words = [each for each in near if has_words(each)] or words
    if not words and line.index and not any(each.number.money for each in sheet.numbers[line.index - 1]):
        words = [sheet.lines[line.index - 1].whole()]
    if words:
        row.texts["description"] = words
    return row
