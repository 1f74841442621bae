"""The sums under the table, and the summary of tax by rate."""

from decimal import Decimal
from typing import NamedTuple

from pipeline.reading.synthetic.printing.canvas import PALE
from pipeline.reading.synthetic.printing.sheet import Sheet
from pipeline.reading.synthetic.sums import TaxLine, splits_gst

MOST_IN_A_STRIP = 5


class Sum(NamedTuple):
    label: str
    amount: Decimal
    strong: bool = False


def print_totals(sheet: Sheet) -> None:
    tabled = sheet.layout.tax_table and bool(sheet.sums.tax) and sheet.paper.supplier.country != "IN"
    rows = sum_rows(sheet, by_rate=not tabled)
    if tabled:
        _print_tax_table(sheet)
    if sheet.layout.sums == "strip" and 1 < len(rows) <= MOST_IN_A_STRIP:
        _print_strip(sheet, rows)
    else:
        _print_stack(sheet, rows)
    sheet.y += sheet.leading


def sum_rows(sheet: Sheet, *, by_rate: bool = True) -> list[Sum]:
    paper, sums = sheet.paper, sheet.sums
    rows = _before_tax(sheet)
    taxes = _taxes(sheet, by_rate)
    if not paper.prices_include_tax:
        rows += taxes
    if sums.rounding:
        rows.append(_recorded(sheet, "rounding", sums.rounding))
    after = _after_total(sheet)
    # "Amount due" names the total only where nothing else is due, and never on a credit note.
    plain = after or paper.document_type not in ("invoice", "debit_note")
    rows.append(Sum(sheet.label("total" if plain else "total_or_due"), sums.total, strong=True))
    sheet.record("total", sums.total)
    if paper.prices_include_tax and taxes:
        rows += [Sum(f"{sheet.label('included')} {label}", amount) for label, amount, _ in taxes]
        rows.append(Sum(sheet.label("net"), sums.net))
        sheet.record("subtotal", sums.net)
    return rows + after


def _recorded(sheet: Sheet, field: str, amount: Decimal, sign: int = 1) -> Sum:
    sheet.record(field, amount)
    return Sum(sheet.label(field), amount * sign)


def _before_tax(sheet: Sheet) -> list[Sum]:
    paper, sums = sheet.paper, sheet.sums
    adjustments = [
        _recorded(sheet, field, amount, sign)
        for field, amount, sign in (("discount", paper.discount, -1), ("charges", paper.charges, 1))
        if amount
    ]
    lines = Sum(sheet.label("lines"), sums.lines)
    if paper.prices_include_tax:
        return [lines, *adjustments] if adjustments or paper.misprint == "subtotal" else []
    if not adjustments:
        sheet.record("subtotal", sums.net)
        return [Sum(sheet.label("subtotal"), sums.net) if sums.tax_lines else lines]
    # Either sum can fairly be called the amount before tax.
    sheet.gold["subtotal"] = [str(sums.net), str(sums.lines)]
    return [lines, *adjustments, *([Sum(sheet.label("net"), sums.net)] if sums.tax_lines else [])]


def _taxes(sheet: Sheet, by_rate: bool) -> list[Sum]:
    sums = sheet.sums
    if not sums.tax_lines:
        sheet.arguable.add("tax")
        return []
    sheet.record("tax", sums.tax)
    if not by_rate:
        return [Sum(sheet.label("tax_total"), sums.tax)]
    if sums.tax and not splits_gst(sheet.paper):
        sheet.gold["tax_lines"] = [{"rate": str(rate), "amount": str(tax)} for rate, _, tax in sums.tax_lines]
    return [row for line in sums.tax_lines for row in _tax_rows(sheet, line)]


def _tax_rows(sheet: Sheet, line: TaxLine) -> list[Sum]:
    percent = sheet.layout.notation.percent
    if splits_gst(sheet.paper):
        return [
            Sum(f"{sheet.label(key)} @ {percent(line.rate / 2)}", line.amount / 2) for key in ("cgst", "sgst")
        ]
    several = len(sheet.sums.tax_lines) > 1 and not sheet.paper.prices_include_tax
    key = "tax_on_base" if several and sheet.layout.colons else "tax_at_rate"
    label = sheet.phrase(key, tax=sheet.label("tax"), rate=percent(line.rate), base=sheet.amount(line.base))
    return [Sum(label, line.amount)]


def _after_total(sheet: Sheet) -> list[Sum]:
    paper, sums, rows = sheet.paper, sheet.sums, []
    if paper.withholding_percent:
        label, amount, _ = _recorded(sheet, "withholding", sums.withholding, -1)
        rows.append(Sum(f"{label} {sheet.layout.notation.percent(paper.withholding_percent)}", amount))
    if sums.prepaid:
        sheet.record("prepaid_amount", sums.prepaid)
        rows.append(Sum(sheet.label("paid" if paper.settlement == "paid" else "deposit"), -sums.prepaid))
    if paper.previous_balance:
        rows.append(Sum(sheet.label("previous_balance"), paper.previous_balance))
    if rows:
        rows.append(_recorded(sheet, "amount_due", sums.due)._replace(strong=True))
    return rows


def _written(sheet: Sheet, row: Sum) -> str:
    where = sheet.layout.currency_in
    return sheet.amount(
        row.amount, currency=where in ("sums", "everywhere") or (where == "total" and row.strong)
    )


def _print_stack(sheet: Sheet, rows: list[Sum]) -> None:
    canvas, layout, step = sheet.canvas, sheet.layout, sheet.leading * 1.22
    sheet.make_room(len(rows) * step)
    right = sheet.right - 5
    figures = max(canvas.measure(_written(sheet, row), bold=True) for row in rows) + 22
    left = right - figures - max(canvas.measure(row.label + sheet.colon, bold=True) for row in rows)
    left = sheet.left + 5 if layout.sums == "wide" else min(left, right - 170)
    for row in rows:
        if row.strong and layout.rules in ("band", "stripes", "grid"):
            canvas.box(left - 5, sheet.y - layout.size - 2, sheet.right, sheet.y + 5, fill=PALE)
        elif row.strong and layout.rules != "none":
            canvas.rule(left, sheet.y - layout.size - 2, sheet.right, sheet.y - layout.size - 2)
        if layout.sums == "stack" and layout.colons:
            canvas.text(right - figures, sheet.y, row.label + sheet.colon, bold=row.strong, align="right")
        else:
            canvas.text(left, sheet.y, row.label, bold=row.strong)
        canvas.text(right, sheet.y, _written(sheet, row), bold=row.strong, align="right")
        sheet.y += step


def _print_strip(sheet: Sheet, rows: list[Sum]) -> None:
    width = min(130, sheet.width / len(rows))
    _print_grid(sheet, [[row.label for row in rows], [_written(sheet, row) for row in rows]], width)


def _print_tax_table(sheet: Sheet) -> None:
    lines = sheet.sums.tax_lines
    sheet.gold["tax_lines"] = [line.as_row() for line in lines]
    heading = [sheet.label(key) for key in ("tax_rate_column", "tax_base", "tax_column", "gross")]
    body = [
        [sheet.layout.notation.percent(rate), *map(sheet.amount, (base, tax, base + tax))]
        for rate, base, tax in lines
    ]
    _print_grid(sheet, [heading, *body], 82)


def _print_grid(sheet: Sheet, rows: list[list[str]], width: float) -> None:
    canvas, size, step = sheet.canvas, sheet.layout.size, sheet.leading * 1.25
    sheet.make_room(len(rows) * step)
    left = sheet.right - width * len(rows[0])
    canvas.box(left, sheet.y - size - 2, sheet.right, sheet.y + 4, fill=PALE)
    canvas.box(left, sheet.y - size - 2, sheet.right, sheet.y + (len(rows) - 1) * step + 5)
    for number, row in enumerate(rows):
        for column, text in enumerate(row, 1):
            fitted = canvas.fitting_size(text, width - 10, size, bold=not number)
            canvas.text(left + column * width - 5, sheet.y, text, size=fitted, bold=not number, align="right")
        sheet.y += step
    sheet.y += sheet.leading * 0.6
