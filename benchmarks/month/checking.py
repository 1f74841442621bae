"""Every bill that was recorded, against the truth."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from uuid import UUID

from benchmarks.month.post import Letter
from identity import spelling
from pipeline.reading.evaluation.matching import is_right
from pipeline.reading.synthetic.sums import add_up
from settlement.models import Bill, Printing

Fault = tuple[Letter | None, str]


def faults(letters: dict[UUID, Letter]) -> Iterator[Fault]:
    """`letters` are by work item, in the order of their coming."""
    stated = dict(Printing.objects.filter(is_withdrawn=False).values_list("item", "revision__bill"))
    related = Bill.objects.select_related("counterparty", "entity", "current", "adjusts")
    bills = related.exclude(state__in=["withdrawn", "merged"]).prefetch_related("current__lines").in_bulk()
    found, latest = defaultdict(set), {}
    for item_id, letter in letters.items():
        if letter.printed.gold.get("total"):
            first = letter.original or letter
            found[first].add(stated.get(item_id))
            latest[first] = letter if letter.kind == "revision" else latest.get(first, first)
    for first, ids in found.items():
        if len(ids) > 1:
            yield first, "its copies and versions are not on one bill"
        if not (mine := [bills.pop(each) for each in ids if each in bills]):
            yield first, "it has no bill of its own"
        for bill in mine[:1]:
            yield from ((first, said) for said in _differences(bill, latest[first]))
    yield from ((None, f"{bill} is no bill at all") for bill in bills.values())


def _differences(bill: Bill, letter: Letter) -> Iterator[str]:
    head, truth = bill.head, letter.printed.expected
    rows = [vars(each) for each in head.lines.all()]
    if not is_right("line_items", rows, truth["line_items"]):
        yield "its lines are wrong"
    recorded = {
        "document_type": bill.doc_class,
        "currency": bill.currency,
        "total": bill.total,
        "subtotal": head.subtotal,
        "invoice_number": bill.number,
        "invoice_date": bill.issued_on,
        "bank_account": head.bank_account or None,
    }
    for name, value in recorded.items():
        if name in truth and not is_right(name, value, truth[name]):
            yield f"{name} is {value}, not {truth[name]}"
    for name, (value, true) in _meanings(bill, letter).items():
        if value != true:
            yield f"{name} is {value}, not {true}"


def _meanings(bill: Bill, letter: Letter) -> dict[str, tuple[object, object]]:
    """What the bill says and what is true, where that need not be printed in so many words."""
    pairs: dict[str, tuple[object, object]] = {
        "supplier": (bill.counterparty.name_key, spelling.name_key(letter.supplier.party.name)),
        "payable by us": (bill.direction == "payable" and bill.entity is not None, True),
    }
    if not (paper := letter.paper):
        return pairs | {"replaced by its invoice": (bill.adjusts is not None, True)}
    sums = add_up(paper)
    pairs["tax"] = bill.head.tax or Decimal(0), sums.tax
    pairs["withholding"] = bill.head.withholding, sums.withholding
    if paper.document_type == "credit_note":
        return pairs
    pairs["to be transferred"] = bill.settlement == "transfer", paper.settlement == "transfer"
    if paper.settlement == "transfer":
        pairs["deposit"] = bill.deposit, sums.prepaid
    by_terms = paper.terms_days and paper.date + timedelta(paper.terms_days)
    return pairs | {"due date": (bill.due_on, paper.due_date or by_terms)}
