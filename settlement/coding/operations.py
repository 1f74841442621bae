"""Coding a bill: by a person, automatically, and from one revision to the next."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from aradus import money
from aradus.errors import Conflict, Refused
from aradus.records import audit
from aradus.tenancy.actors import POLICY, Actor, Right, Signature
from settlement import ledger
from settlement.coding import entry, parts, proposing, queries
from settlement.coding.models import Split
from settlement.coding.parts import Part
from settlement.coding.proposing import KINDS, Share
from settlement.coding.queries import Coder
from settlement.models import ZERO, Bill, Revision


@dataclass(frozen=True)
class Entered:
    """One share of a line. With no amount, it takes what the line's other shares leave."""

    position: int
    amount: str = ""
    account: str = ""
    tax_code: str = ""
    cost_centre: str = ""


def lock_revision(bill: Bill, revision_no: int | None) -> Bill:
    """Positions mean something only within the revision that their sender saw."""
    bill = ledger.lock(bill)
    if revision_no not in (None, bill.head.revision_no):
        raise Conflict("The bill has been revised meanwhile. Check its lines again.", code="stale")
    return bill


@transaction.atomic
def code_bill(
    *, actor: Actor, bill: Bill, entered: Iterable[Entered], revision_no: int | None = None
) -> Bill:
    """Replaces the coding of the lines that are named. A line whose shares name no code becomes uncoded."""
    actor.require(Right.REVIEW)
    coder = Coder(bill := lock_revision(bill, revision_no))
    by_position: dict[int, list[Entered]] = defaultdict(list)
    for each in entered:
        by_position[each.position].append(each)
    if unknown := by_position.keys() - {part.position for part in coder.parts}:
        raise Refused(f"The bill has no line {min(unknown)}.", code="unknown_line")
    chart, splits = entry.Chart(coder.codes), dict(coder.splits)
    for part in coder.parts:
        if part.position in by_position:
            shares = _shares(coder, part, by_position[part.position], chart)
            splits[part.position] = _splits(bill.head, part, shares, actor.signature)
    _store(actor, coder, splits, "coded it")
    return bill


def _shares(coder: Coder, part: Part, entered: list[Entered], chart: entry.Chart) -> list[Share]:
    entered = [each for each in entered if any(getattr(each, kind).strip() for kind in KINDS)]
    try:
        amounts = [entry.amount(each.amount, part.net, coder.unit) for each in entered]
        codes = [{kind: chart.find(kind, getattr(each, kind)) for kind in KINDS} for each in entered]
    except Refused as refusal:
        raise Refused(f"{part.title}: {refusal}", code=refusal.code) from refusal
    if not all(each["account"] for each in codes):
        raise Refused(f"{part.title}: give each share a ledger account.", code="invalid")
    rest = part.net - sum(filter(None, amounts), ZERO)
    if amounts and abs(rest) < coder.unit * len(amounts) and all("%" in each.amount for each in entered):
        amounts[-1], rest = None, rest + (amounts[-1] or ZERO)
    if entered and (amounts.count(None) > 1 or (rest and None not in amounts) or rest * part.net < 0):
        net = money.display(part.net, coder.bill.currency)
        raise Refused(
            f"{part.title}: its shares must add up to {net}. One may be left empty, for the rest.",
            code="unbalanced",
        )
    return [
        Share(rest if amount is None else amount, **named)
        for amount, named in zip(amounts, codes, strict=True)
    ]


def follow(bill: Bill, earlier: Revision | None) -> None:
    """For a revision that has become current, under the bill's lock. People's coding follows its lines."""
    if not queries.has_codes():
        return
    coder = Coder(bill)
    splits = dict(coder.splits) if earlier else {}
    if earlier:
        splits |= _carried(coder, earlier)
    for part in coder.parts:
        if part.position not in splits and (proposal := coder.proposal(part)).is_settled:
            splits[part.position] = _splits(
                bill.head, part, proposal.shares, POLICY.signature, proposal.basis
            )
    if splits:
        _store(POLICY, coder, splits, "carried its coding over" if earlier else "coded it")


def _carried(coder: Coder, earlier: Revision) -> dict[int, list[Split]]:
    """A line at another tax rate, or under another company's codes, must be looked at again."""
    theirs, old = queries.splits_of(earlier), parts.of(earlier)
    paired, carried = parts.pair(old, coder.parts), {}
    for was in old:
        splits, part = theirs.get(was.position), paired.get(was.position)
        if not splits or not part or splits[0].basis or not proposing.same_rate(was.tax_rate, part.tax_rate):
            continue
        amounts = parts.apportion(part.net, [each.amount for each in splits], coder.unit)
        shares = [
            Share(a, *(getattr(each, kind) for kind in KINDS))
            for a, each in zip(amounts, splits, strict=True)
        ]
        if coder.may_use(getattr(each, kind) for each in splits for kind in KINDS):
            carried[part.position] = _splits(coder.bill.head, part, shares, splits[0].signature)
    return carried


def _splits(
    revision: Revision, part: Part, shares: list[Share], by: Signature, basis: str = ""
) -> list[Split]:
    line = {"position": part.position, "line_key": part.key, "line_rate": part.tax_rate}
    return [Split(revision=revision, basis=basis, **line, **share._asdict(), **by) for share in shares]


def _store(actor: Actor, coder: Coder, splits: dict[int, list[Split]], verb: str) -> None:
    rows = [split for part in coder.parts for split in splits.get(part.position, ())]
    uncoded = sum(not splits.get(part.position) for part in coder.parts)
    for row in rows:
        row.is_complete = not uncoded
    Split.objects.filter(revision=coder.bill.head).delete()
    Split.objects.bulk_create(rows)
    accounts = ", ".join(list(dict.fromkeys(row.account.code for row in rows))[:5]) or "nothing"
    left = f", leaving {uncoded} of {len(coder.parts)} lines uncoded" if uncoded else ""
    after = [
        [row.position, str(row.amount), *(str(getattr(row, kind) or "") for kind in KINDS)] for row in rows
    ]
    audit.record(actor, "bill.coded", f"{verb} to {accounts}{left}", about=coder.bill.id, after=after)
