"""How an invoice becomes a bill, a revision of one, or evidence for one."""

from dataclasses import dataclass

from aradus import locks, money
from aradus.digests import digest
from aradus.tenancy.actors import WORKER
from identity.models import Party
from pipeline.documents.types import Applied, Effect
from pipeline.parties import settling
from pipeline.parties.settling import Slot
from pipeline.records.models import EvidenceBinding, Materialization
from pipeline.runs.case import Case
from pipeline.tasks.kinds import Choice, Question, TaskKind, note, requiring
from settlement import chain, drafts, materiality, operations, queries
from settlement.chain import ChainKey
from settlement.drafts import Draft
from settlement.models import Bill, Revision

VERSION = TaskKind(
    "version", requiring(bill="string", changes="array"), dict.fromkeys(("revise", "keep", "new_bill"), note)
)


@dataclass
class Plan:
    key: ChainKey
    counterparty: Party
    draft: Draft
    earlier: Revision | None
    """What this same document wrote before it was corrected."""
    bill: Bill | None = None
    is_copy: bool = False
    is_current: bool = True


def examine(case: Case) -> Plan | None:
    sides = settling.sides(
        case, issuer=Slot("vendor_name", "vendor_tax_id"), recipient=Slot("buyer_name", "buyer_tax_id")
    )
    if case.questions or sides.theirs is None:
        return None
    values = case.values
    key = ChainKey(
        direction=Bill.Direction.RECEIVABLE if sides.we_issued else Bill.Direction.PAYABLE,
        issuer_id=(sides.ours if sides.we_issued and sides.ours else sides.theirs).id,
        doc_class="invoice",
        number_key=chain.number_key(values, otherwise=case.item.id),
    )
    # Held until the record is written, so that two copies at the same moment take turns.
    locks.hold("bills of", key.issuer_id)
    plan = Plan(key, sides.theirs, drafts.draft(values, sides.ours), queries.revision_from(case.item.id))
    bills = queries.in_chain(key)
    if plan.earlier and plan.earlier.bill in bills:
        plan.bill, plan.is_current = plan.earlier.bill, plan.earlier.is_current
    elif bills:
        _place_among(case, plan, bills)
    return plan


def _place_among(case: Case, plan: Plan, bills: list[Bill]) -> None:
    for revision in queries.live_revisions(bills):
        if not materiality.changes(revision, revision.lines.all(), *plan.draft):
            plan.bill, plan.is_copy = revision.bill, True
            return
    bill = bills[-1]
    asked_about = digest([bill.current_id, case.values])
    if answered := case.answered(VERSION.name, asked_about):
        action = answered.resolution["action"]
        plan.bill, plan.is_current = (None if action == "new_bill" else bill), action != "keep"
    else:
        case.ask(_version_question(bill, bill.head, plan.draft, asked_about))


def _version_question(bill: Bill, current: Revision, draft: Draft, key: str) -> Question:
    changes = materiality.changes(current, current.lines.all(), *draft)
    restarted = chain.may_be_a_new_series(current.issued_on, draft.revision.issued_on)
    return Question(
        VERSION.name,
        f"{bill} is already recorded for {money.display(current.total, current.currency)}; "
        f"this one differs in its {', '.join(changes)}",
        [
            Choice("revise", "It replaces the recorded version", proposed=not restarted),
            Choice("keep", "It is an older version; keep the recorded one"),
            Choice("new_bill", "It is another bill with the same number", proposed=restarted),
        ],
        key=key,
        payload={"bill": str(bill.id), "changes": changes},
        about=bill.id,
    )


def apply(case: Case, plan: Plan, materialization: Materialization) -> Applied:
    if plan.earlier:
        operations.withdraw(actor=WORKER, revision=plan.earlier, replaced=plan.earlier.bill == plan.bill)
    bill = plan.bill or operations.open_bill(key=plan.key, counterparty=plan.counterparty)
    if plan.is_copy:
        return Applied(bill, EvidenceBinding.Kind.EVIDENCE)
    operations.revise(
        actor=WORKER, bill=bill, draft=plan.draft, materialization=materialization, as_current=plan.is_current
    )
    return Applied(bill, EvidenceBinding.Kind.SOURCE, str(bill.id), plan.is_current)


def retract(case: Case) -> None:
    if earlier := queries.revision_from(case.item.id):
        locks.hold("bills of", earlier.bill.issuer_id)
        operations.withdraw(actor=WORKER, revision=earlier, replaced=False)


EFFECT = Effect("bill", examine, apply, retract)
