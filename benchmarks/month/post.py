"""What arrives on each working day, with the truth about it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import count
from random import Random

from benchmarks.month.suppliers import Row, Supplier
from pipeline.reading.synthetic import Noise, Paper, Rendered, next_in_series, render, scan
from pipeline.reading.synthetic.countries import countries
from pipeline.reading.synthetic.identifiers import bank_account
from pipeline.reading.synthetic.sums import add_up, minor_unit, rounded
from pipeline.reading.synthetic.wording import wording

DAYS = [date(2026, 3, 2) + timedelta(weeks=week, days=day) for week in range(4) for day in range(5)]
CREDITED, COPIED, REVISED, SCANNED = 0.03, 0.02, 0.01, 0.01
"""Shares of the invoices."""
CHANGES_BANK = 0.02
"""A share of the suppliers."""


@dataclass(eq=False)
class Letter:
    day: date
    kind: str
    supplier: Supplier
    paper: Paper | None = None
    form: Rendered | None = None
    """A trade paper, in place of `paper`."""
    original: "Letter | None" = None
    """What a copy or a revision repeats."""
    noise: Noise | None = None
    order: list[Row] = field(default_factory=list)
    """Placed before it comes."""

    @cached_property
    def printed(self) -> Rendered:
        rendered = self.form or render(self.paper, self.supplier.layout)
        return scan(rendered, self.noise) if self.noise else rendered

    def days_later(self, days: int) -> date | None:
        at = DAYS.index(self.day) + days
        return DAYS[at] if at < len(DAYS) else None


class Writer:
    """Writes the suppliers' papers. Each supplier numbers its own in the order of their dates."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.orders, self.last = rng, count(rng.randrange(10_000, 80_000)), {}
        self.order_prefix = rng.choice(["PO-", "PO", "45000"])

    def invoices(self, supplier: Supplier) -> list[Letter]:
        rng, sent = self.rng, supplier.invoices
        if supplier.kind == "recurring":
            gap = len(DAYS) // sent
            days = DAYS[rng.randrange(gap) :: gap][:sent]
        else:
            days = sorted(rng.choices(DAYS, k=sent))
        party, letters = supplier.party, []
        moves_at = rng.randrange(sent) if rng.random() < CHANGES_BANK else None
        for at, day in enumerate(days):
            if at == moves_at:
                party = replace(party, bank_account=bank_account(countries()[party.country], rng))
            letter = Letter(day, "invoice", supplier, replace(self.next(supplier, day), supplier=party))
            if supplier.kind == "goods":
                self._order(letter)
            if supplier.kind != "recurring":
                letter.paper = self._with_extras(letter.paper, supplier.usual)
            letters.append(letter)
        return letters

    def next(self, supplier: Supplier, day: date) -> Paper:
        """With the supplier's next number and references, and none of what only some invoices have."""
        rng, usual = self.rng, supplier.usual
        paper = self.last[supplier] = next_in_series(
            self.last.get(supplier, usual),
            rng.getrandbits(40),
            language=supplier.layout.language,
            line_count=rng.randint(1, len(usual.lines) + 2),
        )
        issued = day - timedelta(supplier.layout.seed % 3)
        moved = {
            name: getattr(usual, name) and issued + (getattr(usual, name) - usual.date)
            for name in ("date", "due_date", "order_date", "delivery_date")
        }
        paper = replace(paper, **moved, discount=None, charges=None, prepaid=None, previous_balance=None)
        paper = replace(paper, period=usual.period and (issued - timedelta(7), issued - timedelta(1)))
        return replace(paper, lines=usual.lines) if supplier.kind == "recurring" else paper

    def _order(self, letter: Letter) -> None:
        rng, paper, catalogue = self.rng, letter.paper, letter.supplier.catalogue
        chosen = rng.sample(catalogue, min(len(paper.lines), len(catalogue)))
        lines = [replace(each, quantity=each.quantity * rng.randint(1, 9)) for each in chosen]
        number = f"{self.order_prefix}{next(self.orders)}"
        letter.paper = replace(paper, lines=lines, order_number=number)
        head = {"number": number, "supplier": paper.supplier.name, "currency": paper.currency}
        head["order date"] = paper.order_date or paper.date - timedelta(20)
        letter.order = [
            head | {"description": each.description, "quantity": each.quantity, "price": each.unit_price}
            for each in lines
            if each.unit_price > 0
        ]

    def _with_extras(self, paper: Paper, usual: Paper) -> Paper:
        """A supplier's habit shows on most of its invoices, and anybody's invoice has one now and then."""
        shares = {"discount": 5, "charges": 3}
        if paper.settlement == "transfer":
            shares |= {"prepaid": 30, "previous_balance": 70}
        net, unit = add_up(paper).lines, minor_unit(paper.currency)
        extras = {
            name: rounded(net * percent / 100, unit)
            for name, percent in shares.items()
            if self.rng.random() < (0.7 if getattr(usual, name) else 0.02)
        }
        return replace(paper, **extras) if net > 0 else paper

    def sequels(self, letter: Letter) -> Iterator[Letter]:
        """A credit note, a stamped copy or a corrected version, if it comes within the month."""
        rng, supplier, paper = self.rng, letter.supplier, letter.paper
        names = wording(supplier.layout.language, supplier.party.country)["names"]
        if not (day := letter.days_later(rng.randint(1, 6))):
            return
        first = paper.lines[0]
        kind = rng.choices(
            ["credit note", "copy", "revision", ""],
            [CREDITED, COPIED, REVISED, 1 - CREDITED - COPIED - REVISED],
        )[0]
        if kind == "copy":
            yield Letter(
                day, kind, supplier, replace(paper, stamp=rng.choice(names["stamps"])), original=letter
            )
        elif kind == "revision":
            lines = (replace(first, quantity=first.quantity + 1), *paper.lines[1:])
            revised = replace(paper, lines=lines, revision_marker=rng.choice(names["revisions"]))
            yield Letter(day, kind, supplier, revised, original=letter)
        elif kind and first.unit_price > 0:
            note = replace(
                paper,
                document_type="credit_note",
                number=f"{names['credit_note_prefix'][0]}-{next(self.orders) + 100_000}",
                date=day,
                original_number=paper.number,
                lines=(replace(first, quantity=min(first.quantity, Decimal(2))),),
                **dict.fromkeys(("due_date", "terms_days", "settlement", "payment_reference")),
                **dict.fromkeys(("discount", "charges", "prepaid", "previous_balance")),
                **dict.fromkeys(("early_payment_percent", "withholding_percent")),
            )
            yield Letter(day, kind, supplier, note)

    def posted(self, letters: list[Letter]) -> list[Letter]:
        """In the order of their coming, and a few of them scanned."""
        for each in self.rng.sample(letters, round(SCANNED * len(letters))):
            each.noise = Noise.from_seed(self.rng.getrandbits(40))
        self.rng.shuffle(letters)
        return sorted(letters, key=lambda each: each.day)
