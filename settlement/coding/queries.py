from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from aradus import money
from aradus.tenancy.actors import ActorType
from settlement import queries as bills
from settlement.coding import parts, proposing
from settlement.coding.models import Code, CodingRule, Split
from settlement.coding.parts import Part
from settlement.coding.proposing import KINDS, Coding, Past, Share
from settlement.models import Bill, Revision

REMEMBERED_BILLS = 12
NOT_BOOKED = (Bill.State.REJECTED, Bill.State.VOID)


def codes_of(entity_id: UUID | None, kinds: Collection[str] = KINDS) -> list[Code]:
    """In use for one of our companies. Its own code hides a shared one that is spelled the same."""
    found = Code.objects.filter(
        Q(entity=None) | Q(entity=entity_id), kind__in=kinds, is_active=True
    ).order_by("code")
    shared_first = sorted(found, key=lambda each: each.entity_id is not None)
    return list({(each.kind, each.code.lower()): each for each in shared_first}.values())


def has_codes() -> bool:
    return Code.objects.filter(kind=Code.Kind.ACCOUNT, is_active=True).exists()


def to_code() -> QuerySet[Bill]:
    coded = Split.objects.filter(revision=OuterRef("current"), is_complete=True)
    booked = bills.live().exclude(state__in=NOT_BOOKED).exclude(doc_class=Bill.Class.PROFORMA)
    booked_elsewhere = Q(current__actor_type=ActorType.IMPORT, current__posted_on__isnull=False)
    return booked.filter(~Exists(coded)).exclude(booked_elsewhere)


def splits_of(revision: Revision) -> dict[int, list[Split]]:
    """By position."""
    found: dict[int, list[Split]] = defaultdict(list)
    for split in revision.splits.select_related(*KINDS):
        found[split.position].append(split)
    return dict(found)


class Coder:
    """A bill's coding: what is settled, and what is proposed for the rest. Proposals are never stored."""

    def __init__(self, bill: Bill) -> None:
        self.bill, self.unit = bill, money.unit_of(bill.head.currency)

    @cached_property
    def parts(self) -> list[Part]:
        return parts.of(self.bill.head)

    @cached_property
    def splits(self) -> dict[int, list[Split]]:
        return splits_of(self.bill.head)

    @cached_property
    def codes(self) -> list[Code]:
        return codes_of(self.bill.entity_id)

    @property
    def is_complete(self) -> bool:
        return all(part.position in self.splits for part in self.parts)

    def may_use(self, codes: Iterable[Code | None]) -> bool:
        return all(each.is_active and each.entity_id in (None, self.bill.entity_id) for each in codes if each)

    def coding(self, part: Part) -> Coding:
        if splits := self.splits.get(part.position):
            shares = [Share(each.amount, each.account, each.tax_code, each.cost_centre) for each in splits]
            return Coding(shares, splits[0].basis or f"by {splits[0].actor_name}", is_settled=True)
        return self.proposal(part)._replace(is_settled=False)

    def proposal(self, part: Part) -> Coding:
        return proposing.propose(part, self._rules, self._past, self._tax_codes, self.unit)

    @cached_property
    def _tax_codes(self) -> list[Code]:
        return codes_of(self.bill.entity_id, [Code.Kind.TAX_CODE])

    @cached_property
    def _rules(self) -> list[CodingRule]:
        """A rule that names no party is about purchases. One that gives a code no longer in use is left out."""
        bill = self.bill
        theirs = Q(counterparty=bill.counterparty_id)
        rules = CodingRule.objects.filter(
            theirs | Q(counterparty=None) if bill.direction == Bill.Direction.PAYABLE else theirs,
            Q(entity=None) | Q(entity=bill.entity_id),
        ).select_related(*KINDS)
        return [rule for rule in rules if self.may_use(getattr(rule, kind) for kind in KINDS)]

    @cached_property
    def _past(self) -> Past:
        """Only what people coded counts, or one automatic coding would vouch for the next."""
        bill, by_people = self.bill, Split.objects.filter(basis="")
        same = bills.live().filter(
            counterparty=bill.counterparty_id, entity=bill.entity_id, direction=bill.direction
        )
        coded = same.exclude(id=bill.id).exclude(state__in=NOT_BOOKED)
        coded = coded.filter(Exists(by_people.filter(revision=OuterRef("current"))))
        found: dict[UUID, list[Split]] = defaultdict(list)
        for split in by_people.filter(revision__in=coded.values("current")[:REMEMBERED_BILLS]).select_related(
            *KINDS
        ):
            found[split.revision_id].append(split)
        # Splits come in the order in which they were coded, so a correction to an old bill counts as the latest.
        return Past(reversed(found.values()))
