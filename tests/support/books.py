"""An office with the usual parties, a small chart of accounts, and its bills."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import count

from pipeline.reading.synthetic import Line
from settlement import queries
from settlement.coding import chart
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

    def bill(self, *lines, revising=None, **changes):
        """With the usual lines: 250.00 and 210.00 before tax, 300.00 and 252.00 with it."""
        nth = next(self.numbers)
        number = revising.number if revising else f"INV-{nth * 1111}"
        day = revising.issued_on if revising else date(2026, 1, 16) + timedelta(days=30 * nth)
        self.office.record(pdf(number=number, date=day, lines=lines or (WRAP, CARTONS), **changes))
        return queries.bills().get(number=number)

    def send(self, method, address, **body):
        return getattr(self.api, method)(f"/v1/{address}", body, content_type="application/json")
