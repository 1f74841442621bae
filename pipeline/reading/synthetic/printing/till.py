"""A receipt on a till roll."""

from dataclasses import replace

from pipeline.reading.synthetic.content import Paper
from pipeline.reading.synthetic.layout import Layout
from pipeline.reading.synthetic.printing.sheet import Sheet
from pipeline.reading.synthetic.printing.totals import sum_rows

ROLL = (227.0, 14_400.0)


def print_till_receipt(paper: Paper, layout: Layout) -> Sheet:
    roll = replace(layout, page=ROLL, margin=12, font="sans" if layout.logo else "mono", size=8)
    # The tender is printed below, in a till's own way.
    sheet = Sheet(replace(paper, settlement=None), roll)
    sheet.y += 12
    _shop(sheet)
    _items(sheet)
    for label, amount, strong in sum_rows(sheet):
        _spread(sheet, label.upper() if strong else label, sheet.amount(amount, currency=strong), bold=strong)
    _divider(sheet)
    tender = "card" if paper.settlement == "card" else "cash"
    _spread(sheet, sheet.label(tender), sheet.amount(sheet.sums.total))
    sheet.gold["settlement"] = ["card", "paid"] if tender == "card" else "paid"
    sheet.arguable.add("prepaid_amount")
    sheet.y += sheet.leading
    _centred(sheet, sheet.phrase("thanks"))
    return sheet


def _shop(sheet: Sheet) -> None:
    paper, shop = sheet.paper, sheet.paper.supplier
    _centred(sheet, shop.name.upper() if sheet.layout.capitals else shop.name, size=11, bold=True)
    sheet.record("vendor_name", shop.name)
    for line in (shop.street, shop.city, shop.phone and sheet.labelled("phone", shop.phone)):
        if line:
            _centred(sheet, line)
    if shop.tax_id:
        _centred(sheet, sheet.labelled("tax_id", shop.tax_id))
        sheet.record("vendor_tax_id", shop.tax_id)
    _divider(sheet)
    _centred(sheet, sheet.phrase(paper.document_type).upper(), bold=True)
    if paper.number:
        _spread(sheet, sheet.labelled(f"{paper.document_type}_number", paper.number), "")
        sheet.record("invoice_number", paper.number)
    _spread(sheet, sheet.date(paper.date), f"{8 + paper.date.month}:{paper.date.day + 17}")
    sheet.record("invoice_date", paper.date)
    _divider(sheet)


def _items(sheet: Sheet) -> None:
    rows = sheet.gold["line_items"] = []
    for line, amount in zip(sheet.paper.lines, sheet.sums.amounts, strict=True):
        name = sheet.canvas.wrap(line.description, sheet.width * 0.7)[0].rstrip(",")
        row = {"description": name, "amount": str(amount)}
        if line.quantity == 1:
            _spread(sheet, name, sheet.amount(amount))
        else:
            row |= {"quantity": str(line.quantity), "unit_price": str(line.unit_price)}
            _spread(sheet, name, "")
            _spread(
                sheet,
                f"  {sheet.price(line.quantity)} x {sheet.price(line.unit_price)}",
                sheet.amount(amount),
            )
        rows.append(row)
    _divider(sheet)


def _centred(sheet: Sheet, text: str, *, size: float = 8, bold: bool = False) -> None:
    size = sheet.canvas.fitting_size(text, sheet.width, size, bold=bold)
    sheet.canvas.text(ROLL[0] / 2, sheet.y, text, size=size, bold=bold, align="centre")
    sheet.y += sheet.leading


def _spread(sheet: Sheet, left: str, right: str, *, bold: bool = False) -> None:
    size = sheet.canvas.fitting_size(f"{left}  {right}", sheet.width, sheet.layout.size, bold=bold)
    sheet.canvas.text(sheet.left, sheet.y, left, size=size, bold=bold)
    sheet.canvas.text(sheet.right, sheet.y, right, size=size, bold=bold, align="right")
    sheet.y += sheet.leading


def _divider(sheet: Sheet) -> None:
    _centred(sheet, "-" * int(sheet.width / sheet.canvas.measure("-")))
