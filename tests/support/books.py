"""An office with the usual parties, a small chart of accounts, and its bills."""

from decimal import Decimal
from itertools import count

from pipeline.reading.synthetic import Line
from settlement import queries
from settlement.coding import chart
from tests.support.bills import typed_bill
from tests.support.office import pdf

WRAP, CARTONS = Line("Pallet wrap, clear", 20, "12.50"), Line("Double wall cartons", 150, "1.40")
CODES = {
    "account": {"5000": "Materials", "5100": "Freight", "6100": "Packaging"},
    "tax_code": {"V20": "Standard"},
    "cost_centre": {"N": "North", "S": "South"},
}


class Books:
    def __init__(self, office):
        self.office, self.api, self.numbers = office, office.api(), count(1)
        self.supplier = office.know_the_usual_parties()
        for kind, codes in CODES.items():
            for code, name in codes.items():
                rate = Decimal(20) if kind == "tax_code" else None
                chart.save_code(actor=office.admin, kind=kind, code=code, name=name, rate=rate)

    def bill(self, *lines, tax_rate=20, **values):
        """Typed in. The usual lines are 250.00 and 210.00 before tax, and 300.00 and 252.00 with it."""
        amounts = {line.description: line.quantity * line.unit_price for line in lines or (WRAP, CARTONS)}
        rows = [{"description": text, "amount": amount} for text, amount in amounts.items()]
        net = sum(amounts.values())
        tax = round(net * tax_rate / 100, 2)
        return typed_bill(
            self.office, f"T-{next(self.numbers)}", net + tax, tax=tax, line_items=rows, **values
        )

    def printed(self, *lines):
        """From a PDF. Each is another version of one bill."""
        self.office.record(pdf(lines=lines or (WRAP, CARTONS)))
        return queries.bills().get(number="INV-1001")

    def send(self, method, address, **body):
        return getattr(self.api, method)(f"/v1/{address}", body, content_type="application/json")
