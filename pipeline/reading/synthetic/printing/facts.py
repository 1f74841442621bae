"""The labelled values at the head of a paper: its number, dates and references."""

from random import Random
from typing import NamedTuple

from pipeline.reading.synthetic.printing.canvas import GREY, PALE
from pipeline.reading.synthetic.printing.sheet import Sheet


class Fact(NamedTuple):
    label: str
    value: str


def gather(sheet: Sheet) -> list[Fact]:
    paper, layout = sheet.paper, sheet.layout
    is_invoice = paper.document_type == "invoice"
    dates = {
        "invoice_date" if is_invoice else "document_date": paper.date if sheet.date_in == "facts" else None,
        "due_date": None if layout.due_date_in_sentence else paper.due_date,
        "order_date": paper.order_date,
        "delivery_date": paper.delivery_date,
    }
    values = {
        f"{paper.document_type}_number": None if layout.number_in_title else paper.number,
        **{key: sheet.date(day) for key, day in dates.items() if day},
        "original_number": paper.original_number,
        "account_number": paper.account_number,
        "order_number": paper.order_number,
        "shipment_reference": paper.shipment_reference,
        "period": paper.period and " – ".join(map(sheet.date, paper.period)),
        "terms": sheet.phrase("terms", days=paper.terms_days) if paper.terms_days else None,
        "currency": paper.currency if layout.currency_in == "statement" else None,
    }
    keys = list(values)
    if layout.facts_shuffled:
        keys.sort(key=lambda key: Random(f"{layout.seed}:{key}").random())
    _record(sheet)
    return [Fact(sheet.caption(key), value) for key in keys if (value := values[key])]


def _record(sheet: Sheet) -> None:
    paper = sheet.paper
    start, end = paper.period or (None, None)
    printed = {
        "invoice_number": paper.number,
        "invoice_date": paper.date,
        "due_date": paper.due_date,
        "account_number": paper.account_number,
        "original_number": paper.original_number,
        "order_number": paper.order_number,
        "shipment_reference": paper.shipment_reference,
        "period_start": start,
        "period_end": end,
        "payment_terms": paper.terms_days and sheet.phrase("terms", days=paper.terms_days),
    }
    for field, value in printed.items():
        if value:
            sheet.record(field, value)


def print_block(sheet: Sheet, facts: list[Fact], left: float, right: float, y: float) -> float:
    """Prints beside an address, and gives the next free baseline."""
    canvas, layout = sheet.canvas, sheet.layout
    if layout.facts == "above":
        return _print_cells(sheet, facts, left, right, y, per_row=2)
    labels = [fact.label + (sheet.colon or ":" * (layout.facts == "inline")) for fact in facts]
    label_width = max(canvas.measure(label, bold=True) for label in labels) + 10
    width = label_width + max(canvas.measure(fact.value) for fact in facts)
    size = layout.size * min(1, (right - left) / width)
    on_right = left > sheet.left
    start = max(left, right - width) if on_right else left
    for label, (_, value) in zip(labels, facts, strict=True):
        if layout.facts == "inline":
            x = right if on_right else left
            canvas.text(x, y, f"{label} {value}", size=size, align="right" if on_right else "left")
        else:
            canvas.text(start, y, label, size=size, bold=not layout.colons)
            if on_right and layout.logo:
                canvas.text(right, y, value, size=size, align="right")
            else:
                canvas.text(start + label_width * size / layout.size, y, value, size=size)
        y += sheet.leading
    return y


def print_across(sheet: Sheet, facts: list[Fact]) -> None:
    rows = -(-len(facts) // 5)
    sheet.y = _print_cells(sheet, facts, sheet.left, sheet.right, sheet.y, per_row=-(-len(facts) // rows))
    sheet.y += sheet.leading * 0.6


def _print_cells(sheet: Sheet, facts: list[Fact], left: float, right: float, y: float, per_row: int) -> float:
    canvas, size, leading = sheet.canvas, sheet.layout.size, sheet.leading
    ruled = sheet.layout.facts == "grid"
    for first in range(0, len(facts), per_row):
        row = facts[first : first + per_row]
        needs = [
            max(canvas.measure(label, bold=True), canvas.measure(value), 70) + 12 for label, value in row
        ]
        even = (right - left) / per_row
        widths = [even] * len(row) if max(needs) <= even else [n * (right - left) / sum(needs) for n in needs]
        x = left
        for (label, value), width, need in zip(row, widths, needs, strict=True):
            fitted, inset = size * min(1, width / need), 4 * ruled
            if ruled:
                canvas.box(x, y - size - 1, x + width, y + 3.5, fill=PALE)
                canvas.box(x, y - size - 1, x + width, y + leading + 6)
            canvas.text(x + inset, y, label, size=fitted * 0.9, bold=True, colour=GREY)
            canvas.text(x + inset, y + leading + ruled, value, size=fitted)
            x += width
        y += leading + size + (7 if ruled else 9)
    return y + 4
