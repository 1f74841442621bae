"""An invoice replaces the arrival notices whose charges it bills, whichever came first.

The notice is applied to the invoice as a receipt is, so it leaves what is owed and its payments count there.
"""

from collections import defaultdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from logistics.shipments.models import Shipment
from pipeline.linking import clues
from pipeline.runs.case import Case
from pipeline.tasks.kinds import Choice, Question, TaskKind, note, requiring
from settlement import queries as bills
from settlement.freight import queries
from settlement.freight.likeness import Demand, likeness
from settlement.models import Bill
from settlement.recording.placing import Plan
from settlement.rules import chain
from settlement.rules.likeness import Likeness

Class = Bill.Class
OTHER: dict[str, str] = {Class.INVOICE: Class.NOTICE, Class.NOTICE: Class.INVOICE}
APART = timedelta(days=120)
CARGO = ("bl", "master", "booking", "container")
REPLACEMENT = TaskKind(
    "replacement", requiring(), dict.fromkeys(("join", "hold", "separate"), note), label="Arrival notice"
)


def cargo_numbers(values: dict[str, Any]) -> list[str]:
    return sorted({key for kind, key in clues.numbers(values) if kind in CARGO})


def examine(case: Case, plan: Plan) -> None:
    found = counterparts(plan, cargo_numbers(case.values))
    likely = [bill for bill, like in found.items() if like == Likeness.LIKELY]
    if likely:
        plan.joins += likely
    elif found and (answered := case.answered(REPLACEMENT.name)):
        action, params = answered.resolution["action"], answered.resolution["params"]
        plan.joins += [each for each in found if action == "join" and str(each.id) == params.get("bill")]
        if action == "hold" and not plan.stays:
            plan.hold = f"It may be for the same charges as {next(iter(found))}."
    elif found:
        first = next(iter(found))
        choices = [
            Choice(
                "join", f"Yes, the same as {each}: the invoice replaces the notice", {"bill": str(each.id)}
            )
            for each in list(found)[:5]
            if each.currency == plan.revision.currency
        ]
        choices.append(Choice("hold", "Record it, but on hold until someone has checked", proposed=True))
        choices.append(Choice("separate", "No, both are to be paid"))
        case.ask(
            Question(REPLACEMENT.name, f"Is this for the same charges as {first}?", choices, about=first.id)
        )


def counterparts(plan: Plan, numbers: list[str]) -> dict[Bill, Likeness]:
    """A notice's possible invoices, or an invoice's notices, the nearest in time first."""
    draft, revision = plan.draft, plan.draft.revision
    kind = draft.key.doc_class
    if (
        kind not in OTHER
        or plan.same_as
        or plan.head not in (None, revision)
        or (plan.bill and plan.bill.adjusts_id)
    ):
        return {}
    day = revision.issued_on or draft.printing.received_at.date()
    others = bills.live().filter(issuer=draft.key.issuer_id, direction=Bill.Direction.PAYABLE, adjusts=None)
    others = others.filter(doc_class=OTHER[kind]).select_related(None)
    others = others.prefetch_related("current__lines", "current__printings")
    near = {each: abs((each.issued_on or each.created_at.date()) - day) for each in others[:500]}
    candidates = sorted(
        (each for each in near if near[each] <= APART and not each.is_cancelled), key=near.__getitem__
    )
    if not candidates:
        return {}
    shipments = Shipment.objects.exclude(bl_number="").filter(
        numbers__key__in=numbers, numbers__kind__in=CARGO
    )
    mine = Demand(
        [chain.as_seen(each) for each in numbers],
        set(shipments.values_list("id", flat=True)),
        revision.total,
        revision.currency,
        [each.description for each in draft.lines],
    )
    demands = _demands(candidates)
    found = {
        bill: likeness(mine, theirs) if kind == Class.NOTICE else likeness(theirs, mine)
        for bill, theirs in demands.items()
    }
    return {bill: like for bill, like in found.items() if like != Likeness.NONE}


def _demands(candidates: list[Bill]) -> dict[Bill, Demand]:
    stating = {printing.item_id: bill for bill in candidates for printing in bill.head.printings.all()}
    links = queries.links().filter(
        document__item__in=stating.keys() - {None},
        business_object__in=Shipment.objects.exclude(bl_number="").values("id"),
    )
    shipments: dict[Bill, set[UUID]] = defaultdict(set)
    for item_id, shipment_id in links.values_list("document__item", "business_object"):
        shipments[stating[item_id]].add(shipment_id)
    return {
        bill: Demand(
            _printed(bill),
            shipments[bill],
            bill.total,
            bill.currency,
            [each.description for each in bill.head.lines.all()],
        )
        for bill in candidates
    }


def _printed(bill: Bill) -> set[str]:
    facts = [each.facts for each in bill.head.printings.all()]
    return {
        number for each in facts for number in each.get("cargo") or [each.get("shipment_reference")] if number
    }
