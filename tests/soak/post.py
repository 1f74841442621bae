"""What one organization is sent, and the truth about it."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal
from itertools import count

import pymupdf

from pipeline.reading.synthetic import Layout, Line, Paper, invent_party, render, scan, to_ubl
from pipeline.reading.synthetic.content import BUYER
from tests.support import mail, order_papers, trade_papers

MIX = {
    **{"invoice": 38, "ubl": 14, "mail": 7, "merged": 1, "scan": 1, "credit_note": 5},
    **{"copy": 9, "reprint": 5, "revision": 8, "order": 4, "bill_of_lading": 4, "broken": 2},
}
"""The methods of `Post`, with their weights."""


@dataclass
class Sending:
    kind: str
    name: str
    content: bytes
    files: list[bytes] = field(default_factory=list)
    """Those that a mail carries."""
    is_broken: bool = False
    ids: list[str] = field(default_factory=list)
    """As acknowledged."""


class Post:
    """Every organization has the same suppliers and numbers, so that a mix-up between them would show."""

    def __init__(self, random, suppliers):
        self.random, self.serial = random, count(1)
        self.suppliers = [invent_party(seed, "GB") for seed in range(suppliers)]
        self.sendings, self.invoices, self.orders, self.shipments = [], [], [], []
        self.totals = {}
        """Of each bill's versions, the current one last, by its supplier and number."""

    def add(self, kind):
        kind = kind if self.invoices else "invoice"
        made = getattr(self, kind)()
        self.sendings.append(made if isinstance(made, Sending) else Sending(kind, f"{kind}.pdf", made))
        return self.sendings[-1]

    def invoice(self):
        return _printed(self._new())

    def ubl(self):
        return Sending("ubl", "invoice.xml", to_ubl(self._new()).content)

    def scan(self):
        return scan(render(self._new(), Layout())).content

    def mail(self):
        files = [self.invoice() for _ in range(self.random.randint(1, 3))]
        letter = mail.letter(*((f"{at}.pdf", each) for at, each in enumerate(files)))
        return Sending("mail", "message.eml", letter, files)

    def merged(self):
        with pymupdf.open(stream=self.invoice()) as first, pymupdf.open(stream=self.invoice()) as second:
            first.insert_pdf(second)
            return first.tobytes(no_new_id=True)

    def credit_note(self):
        invoice, serial = self._earlier(), next(self.serial)
        note = replace(invoice, document_type="credit_note", number=f"CN-{serial * 37 + 50_000}")
        lines = [Line("Damaged cartons", 1, f"{serial / 20 + 1:.2f}")]
        return _printed(
            self._owed(replace(note, original_number=invoice.number, revision_marker=None, lines=lines))
        )

    def copy(self):
        return replace(self.random.choice(self.sendings[-20:]), kind="copy", ids=[])

    def reprint(self):
        return render(self._earlier(), Layout(margin=self.random.uniform(45, 55))).content

    def revision(self):
        earlier = self._earlier()
        marker = f"Revision {len(self.totals[earlier.supplier.name, earlier.number]) + 1}"
        paper = self._owed(replace(earlier, revision_marker=marker, lines=self._lines(next(self.serial))))
        self.invoices[self.invoices.index(earlier)] = paper
        return _printed(paper)

    def order(self):
        self.orders.append(f"PO-{next(self.serial) + 7000}")
        return order_papers.order_pdf(order_number=self.orders[-1])

    def bill_of_lading(self):
        self.shipments.append(f"BLUE{next(self.serial) * 37 + 26_000_000}")
        return trade_papers.bill_of_lading(
            bl_number=self.shipments[-1], consignee_name=BUYER.name, container_numbers=None
        )

    def broken(self):
        return Sending("broken", "broken.pdf", b"%PDF-1.7\n" + self.random.randbytes(500), is_broken=True)

    def _new(self):
        serial, supplier = next(self.serial), self.random.choice(self.suppliers)
        paper = Paper(supplier=supplier, number=f"INV-{serial * 37 + 10_000}", lines=self._lines(serial))
        self.invoices.append(self._owed(replace(paper, date=paper.date + timedelta(days=serial // 5))))
        return self.invoices[-1]

    def _lines(self, serial):
        """No two papers have one total, which would make them near-duplicates."""
        return [
            Line("Pallet wrap, clear", 20 + serial, "12.50"),
            Line("Cartons", self.random.randint(1, 9), "1.25"),
        ]

    def _earlier(self):
        """A recent one, so that the two are often in work at once."""
        return self.random.choice(self.invoices[-8:])

    def _owed(self, paper):
        total = sum(line.quantity * line.unit_price for line in paper.lines) * Decimal("1.2")
        self.totals.setdefault((paper.supplier.name, paper.number), []).append(total)
        return paper


def _printed(paper):
    return render(paper, Layout()).content
