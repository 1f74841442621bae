"""The table of lines, over as many pages as it takes."""

from decimal import Decimal
from typing import NamedTuple
from zlib import crc32

from pipeline.reading.synthetic.content import Line
from pipeline.reading.synthetic.printing.canvas import BLACK, PALE, WHITE, Align
from pipeline.reading.synthetic.printing.sheet import Sheet
from pipeline.reading.synthetic.sums import rounded

WORDY = {"position", "sku", "description", "hsn", "unit"}
PADDING = 5
NARROWEST_DESCRIPTION = 0.27

Row = dict[str, str]


class Column(NamedTuple):
    name: str
    heading: list[str]
    left: float
    right: float

    @property
    def anchor(self) -> tuple[float, Align]:
        return (self.left + PADDING, "left") if self.name in WORDY else (self.right - PADDING, "right")


def print_table(sheet: Sheet) -> None:
    paper = sheet.paper
    names = _column_names(sheet)
    pairs = [_cells(sheet, index, line) for index, line in enumerate(paper.lines)]
    shown = [*names, "unit"] if "quantity" in names else names
    sheet.gold["line_items"] = [{name: gold[name] for name in shown if name in gold} for _, gold in pairs]
    if rows := [printed for printed, _ in pairs]:
        _Table(sheet, names, rows).print()


def _column_names(sheet: Sheet) -> list[str]:
    paper, layout = sheet.paper, sheet.layout
    taxed = sheet.sums.tax_lines and not paper.reverse_charge
    single = all(line.quantity == 1 and not (line.unit or line.discount_percent) for line in paper.lines)
    shown = {
        **dict.fromkeys(("quantity", "unit_price"), not (single and layout.amounts_only)),
        "position": "position" in layout.optional_columns,
        "sku": any(line.sku for line in paper.lines),
        "hsn": paper.supplier.country == "IN",
        "unit": any(line.unit for line in paper.lines) and not layout.unit_with_quantity,
        "discount": any(line.discount_percent for line in paper.lines),
        "tax_rate": len(sheet.sums.tax_lines) > 1 or (taxed and "tax_rate" in layout.optional_columns),
        "tax": taxed and "tax" in layout.optional_columns and not paper.prices_include_tax,
    }
    return [name for name in layout.column_order.split() if shown.get(name, True)]


def _cells(sheet: Sheet, index: int, line: Line) -> tuple[Row, Row]:
    """A line's cells as printed, and their values."""
    layout, notation = sheet.layout, sheet.layout.notation
    amount, rate = sheet.sums.amounts[index], sheet.paper.rate_of(line)
    currency = layout.currency_in == "everywhere"
    quantity = _padded(line.quantity, Decimal(1).scaleb(-layout.quantity_decimals))
    price = _padded(line.unit_price, sheet.unit)
    words = {"description": line.description, "sku": line.sku, "unit": line.unit}
    printed = {name: text for name, text in words.items() if text}
    gold = {**printed, "quantity": f"{line.quantity:f}", "unit_price": f"{price:f}", "amount": str(amount)}
    gold["description"] = line.description.replace("\n", " ")
    printed |= {
        "position": str(index + 1),
        "hsn": str(3900 + crc32(line.description.encode()) % 4600),
        "quantity": notation.number(quantity),
        "unit_price": sheet.price(price * sheet.sign, currency=currency),
        "amount": sheet.amount(amount, currency=currency),
    }
    if line.unit and layout.unit_with_quantity:
        printed["quantity"] += f" {line.unit}"
    if line.discount_percent:
        printed["discount"] = notation.percent(line.discount_percent)
        gold["discount"] = f"{line.discount_percent}%"
    if rate is not None:
        tax = rounded(amount * rate / 100, sheet.unit)
        printed |= {"tax_rate": notation.percent(rate), "tax": sheet.amount(tax, currency=currency)}
        gold |= {"tax_rate": str(rate), "tax": str(tax)}
    return printed, gold


def _padded(value: Decimal, unit: Decimal) -> Decimal:
    """With at least the unit's decimals."""
    padded = value.quantize(unit)
    return padded if padded == value else value


class _Table:
    def __init__(self, sheet: Sheet, names: list[str], rows: list[Row]) -> None:
        self.sheet, self.canvas, self.rules, self.rows = sheet, sheet.canvas, sheet.layout.rules, rows
        headings = {name: sheet.caption(f"{name}_column") for name in names}
        needs = {name: self._need(name, headings[name]) for name in names if name != "description"}
        # A crowded table is set in smaller type, and a sparse one is given air.
        room = sheet.width * (1 - NARROWEST_DESCRIPTION) - 2 * PADDING * len(needs)
        scale = min(1, room / sum(needs.values()))
        air = max(0, min(18, (room - sum(needs.values())) / len(needs) / 2))
        self.size = sheet.layout.size * scale
        self.leading = self.size * 1.3
        widths = {name: need * scale + 2 * PADDING + air for name, need in needs.items()}
        widths["description"] = sheet.width - sum(widths.values())
        self.columns, x = [], sheet.left
        for name in names:
            heading = self.canvas.wrap(headings[name], widths[name] - 2 * PADDING + 0.1, self.size, bold=True)
            self.columns.append(Column(name, heading, x, x + widths[name]))
            x += widths[name]
        self.text_width = widths["description"] - 2 * PADDING

    def _need(self, name: str, heading: str) -> float:
        longest = max((row.get(name, "") for row in self.rows), key=len)
        words = (self.canvas.measure(word, bold=True) for word in heading.split())
        return max(self.canvas.measure(longest) * 1.08, *words)

    def print(self) -> None:
        sheet, so_far = self.sheet, Decimal(0)
        sheet.make_room(6 * self.leading)
        sheet.y -= self.size
        self._print_heading()
        for index, row in enumerate(self.rows):
            cells = {name: [text] for name, text in row.items()}
            cells["description"] = self.canvas.wrap(row.get("description", ""), self.text_width, self.size)
            if sheet.y + (len(cells["description"]) + 2) * self.leading > sheet.bottom:
                self._print_carried(so_far, "carried_forward")
                sheet.turn_page()
                self._print_heading()
                self._print_carried(so_far, "brought_forward")
            self._print_row(cells, shaded=self.rules == "stripes" and index % 2 == 1)
            so_far += sheet.sums.amounts[index]
        if self.rules != "none":
            self.canvas.rule(sheet.left, sheet.y, sheet.right, sheet.y)
        sheet.y += sheet.leading * 1.5

    def _print_heading(self) -> None:
        sheet = self.sheet
        self._print_row({column.name: column.heading for column in self.columns}, heading=True)
        if self.rules == "header":
            self.canvas.rule(sheet.left, sheet.y, sheet.right, sheet.y, colour=BLACK)

    def _print_carried(self, amount: Decimal, key: str) -> None:
        if self.sheet.layout.carry_forward:
            self._print_row({"description": [self.sheet.label(key)], "amount": [self.sheet.amount(amount)]})

    def _print_row(self, cells: dict[str, list[str]], *, heading: bool = False, shaded: bool = False) -> None:
        sheet, canvas, top = self.sheet, self.canvas, self.sheet.y
        sheet.y += max(map(len, cells.values())) * self.leading + 6
        banded = heading and self.rules in ("band", "stripes")
        if banded or shaded or (heading and self.rules == "grid"):
            canvas.box(sheet.left, top, sheet.right, sheet.y, fill=sheet.layout.accent if banded else PALE)
        if self.rules == "rows":
            canvas.rule(sheet.left, sheet.y, sheet.right, sheet.y, colour=(0.75, 0.75, 0.75))
        colour = WHITE if banded else BLACK
        for column in self.columns:
            if self.rules == "grid":
                canvas.box(column.left, top, column.right, sheet.y)
            x, align = column.anchor
            for number, text in enumerate(cells.get(column.name, ())):
                baseline = top + 3 + self.size + number * self.leading
                canvas.text(x, baseline, text, size=self.size, bold=heading, align=align, colour=colour)
