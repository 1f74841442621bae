"""Lines with no heading over them, as on a till roll: the priced lines that add up to the sum under them."""

from itertools import accumulate

from pipeline.reading.invoice.captions import ends_table, roles_of
from pipeline.reading.invoice.cells import is_unit
from pipeline.reading.invoice.figures import caption_of, has_words
from pipeline.reading.invoice.row_text import pieces_between
from pipeline.reading.invoice.rows import Row
from pipeline.reading.layout.lines import Line
from pipeline.reading.layout.sheet import PrintedNumber, Sheet

TAX_CODE_LENGTH = 4
"""What may follow a price on its line."""


def rows_of(sheet: Sheet) -> list[Row]:
    rows: list[Row] = []
    for line in sheet.lines:
        priced = [each for each in sheet.numbers[line.index] if each.number.money]
        if not priced or len(line.text[priced[-1].span.end :].strip()) > TAX_CODE_LENGTH:
            continue
        last = priced[-1]
        caption = caption_of(sheet, last.span)
        roles = roles_of(caption.folded, line.page.ocr) if caption else {}
        if "carried" in roles:
            continue
        if not ends_table(roles):
            rows.append(_row(sheet, line, last))
            continue
        sums = list(accumulate(row.figures["amount"].number.value for row in reversed(rows)))
        if last.number.value and last.number.value in sums:
            return rows[-1 - sums.index(last.number.value) :]
        # Tax may stand between the lines and a total that includes it.
        rows = rows if max(roles, key=roles.__getitem__) in ("tax", "rounding") else []
    return []


def _row(sheet: Sheet, line: Line, amount: PrintedNumber) -> Row:
    row = Row({"amount": amount}, [line])
    row.find_factors([each for each in sheet.numbers[line.index] if each.span.start < amount.span.start][-6:])
    pieces = pieces_between(line, [each.span for each in row.figures.values()])
    words = [
        each
        for each in pieces
        if each.start < amount.span.start and has_words(each) and not is_unit(each.folded)
    ]
    if not words and line.index and not any(each.number.money for each in sheet.numbers[line.index - 1]):
        words = [sheet.lines[line.index - 1].whole()]
    if words:
        row.texts["description"] = words
    return row
