"""Approving a bill, and stopping one."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from aradus import money
from aradus.errors import Conflict, Forbidden, Refused, invalid
from aradus.policies.queries import today
from aradus.records import audit
from aradus.tenancy.actors import POLICY, Actor, ActorType, Right
from identity import queries as identity
from settlement import ledger, policies, queries
from settlement.approvals import people
from settlement.matching import checking
from settlement.matching.checks import Finding
from settlement.models import Approval, ApprovalLimit, Bill
from settlement.rules import deduction

State = Bill.State
STOPS = {
    State.ON_HOLD: "put it on hold",
    State.DISPUTED: "disputed it",
    State.REJECTED: "rejected it",
    State.VOID: "voided it",
}


@transaction.atomic
def approve(
    *, actor: Actor, bill: Bill, revision_no: int | None = None, amount: Decimal | None = None
) -> Bill:
    """`revision_no` and `amount` are what the approver saw. Under four-eyes it may still need a second approver."""
    actor.require(Right.APPROVE)
    bill = ledger.lock(bill)
    asked = ledger.to_approve(bill)
    if revision_no not in (None, bill.head.revision_no) or amount not in (None, asked):
        raise Conflict(f"{bill} has changed since you saw it. Look at it again.", code="stale")
    if bill.state == State.APPROVED:
        return bill
    if bill.state != State.RECORDED:
        raise Conflict(
            f"{bill} is not waiting for approval: {bill.get_state_display().lower()}.", code="not_approvable"
        )
    if bill.doc_class == Bill.Class.PROFORMA:
        require_not_invoiced(bill)
    person = people.behind(actor)
    _require_limit(person, bill, asked)
    is_final = not policies.of_bill("approval", bill)["four_eyes"] or _is_second_pair(person, bill, asked)
    _grant(actor, bill, asked, person, is_final=is_final)
    if bill.match:
        checking.tell_others(bill, bill.matches.select_related("order_line"), is_last=True)
    return bill


def approve_many(
    *, actor: Actor, seen: Mapping[UUID, tuple[int | None, Decimal | None]]
) -> dict[UUID, Bill | Refused]:
    """Each stands alone: one that is refused does not hold up the rest."""
    actor.require(Right.APPROVE)
    bills, outcomes = Bill.objects.in_bulk(seen), dict[UUID, Bill | Refused]()
    for bill_id, (revision_no, amount) in seen.items():
        try:
            if bill_id not in bills:
                raise Refused("There is no such bill.", code="not_found")
            outcomes[bill_id] = approve(
                actor=actor, bill=bills[bill_id], revision_no=revision_no, amount=amount
            )
        except Refused as refusal:
            outcomes[bill_id] = refusal
    return outcomes


def by_policy(bill: Bill, *, is_new: bool = False) -> None:
    """Matches the bill again, and gives or takes back policy's approval. The caller holds its lock.

    A bill that nothing is checked against meets the limit only once, when it `is_new`.
    """
    if bill.adjusts_id:
        bill, is_new = queries.bills().get(id=bill.adjusts_id), False
    rules, was_checked = today(), bool(bill.match)
    findings = checking.refresh(bill, matching := policies.of_bill("order_matching", bill, rules))
    if bill.doc_class != Bill.Class.INVOICE or not (is_new or was_checked or bill.match):
        return
    options = policies.of_bill("approval", bill, rules)
    is_matched = (
        bill.match == Bill.Match.MATCHED and matching["approve_matched"] and not doubt(bill, findings)
    )
    has_limit = options["automatic_up_to"] and options["currency"] == bill.currency
    is_small = has_limit and ledger.to_approve(bill) <= options["automatic_up_to"]
    if bill.match == Bill.Match.DIFFERS or not (is_matched or is_small):
        if (was_checked or bill.match) and bill.state not in (State.PAID, State.IN_CREDIT):
            _take_back(bill)
    elif bill.state == State.RECORDED and not options["four_eyes"] and account_was_seen(bill):
        _grant(POLICY, bill, ledger.to_approve(bill), None, is_final=True)


@transaction.atomic
def recheck(bill_id: UUID) -> None:
    """For when something that the bill is checked against has changed."""
    with suppress(Conflict):  # It has been merged into another since.
        by_policy(ledger.lock(Bill.objects.get(id=bill_id)))


def _take_back(bill: Bill) -> None:
    if bill.head.approvals.filter(actor_type=ActorType.POLICY, is_revoked=False).update(is_revoked=True):
        audit.record(
            POLICY, "bill.unapproved", "took back its approval, as the bill no longer matches", about=bill.id
        )
        ledger.refresh(bill)


def doubt(bill: Bill, findings: list[Finding]) -> str:
    """Why matching is not enough for this bill, if it is not."""
    if people.is_one_persons_word(bill, [ground for each in findings for ground in each.grounds]):
        return "One person entered it and what it is checked against"
    # Cancelling a bill frees its goods for the next, though they have been paid for.
    cancelled = Q(stop__in=(State.REJECTED, State.VOID)) | Q(state=State.WITHDRAWN)
    theirs = Bill.objects.filter(cancelled, issuer=bill.issuer_id, balance__lt=0, merged_into=None)
    if bill.state == State.RECORDED and (paid := theirs.first()):
        return f"What was paid on {paid}, which is no longer owed, has not come back"
    return ""


def account_was_seen(bill: Bill) -> bool:
    """A first account that no person has met is not paid unattended."""
    number = bill.head.bank_account
    unseen = identity.bank_accounts(bill.counterparty).filter(number=number, actor_type=ActorType.PROCESS)
    by_people = Approval.objects.filter(
        revision__bill__counterparty=bill.counterparty, revision__bank_account=number, person_id__isnull=False
    )
    return not unseen.filter(method="with_supplier").exists() or by_people.exists()


def take_as_approved(actor: Actor, bill: Bill) -> None:
    """For one that was keyed and posted in the accounts, under their own controls. The caller has a transaction."""
    bill = ledger.lock(bill)
    _grant(actor, bill, ledger.to_approve(bill), None, is_final=True)


def _grant(actor: Actor, bill: Bill, amount: Decimal, person: UUID | None, *, is_final: bool) -> None:
    Approval.objects.create(
        revision=bill.head, amount=amount, person_id=person, is_final=is_final, **actor.signature
    )
    sentence = f"approved revision {bill.head.revision_no} for {money.display(amount, bill.currency)}"
    audit.record(
        actor, "bill.approved", sentence + ("" if is_final else ", as the first of two"), about=bill.id
    )
    ledger.refresh(bill)


def _require_limit(person: UUID | None, bill: Bill, amount: Decimal) -> None:
    limits = list(ApprovalLimit.objects.filter(user=person)) if person else []
    covering = [
        each.amount
        for each in limits
        if each.currency == bill.currency
        and each.entity_id in (None, bill.entity_id)
        and each.counterparty_id in (None, bill.counterparty_id)
    ]
    if limits and not covering:
        raise Forbidden(
            f"None of your limits covers the company, supplier and currency of {bill}.", code="over_limit"
        )
    if covering and amount > max(covering):
        raise Forbidden(
            f"{bill} is over your limit of {money.display(max(covering), bill.currency)}.", code="over_limit"
        )


def _is_second_pair(person: UUID | None, bill: Bill, amount: Decimal) -> bool:
    seen_by = people.who_entered(bill) | {each.person_id for each in ledger.approvals(bill, amount)}
    if person in seen_by:
        raise Forbidden(f"You entered or approved {bill}, so someone else must approve it.", code="four_eyes")
    return bool(seen_by)


def require_not_invoiced(proforma: Bill) -> None:
    invoices = queries.peers(proforma).filter(
        doc_class=Bill.Class.INVOICE, stop__in=["", State.ON_HOLD, State.DISPUTED]
    )
    billed = [each for each in invoices if deduction.belongs(ledger.as_side(each), ledger.as_side(proforma))]
    if billed and sum(each.total for each in billed) >= proforma.total:
        raise Conflict(f"It has already been invoiced. Pay {billed[0]} instead.", code="invoiced")


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise invalid("reason", "Give a reason.")


def _require_right(actor: Actor, *stops: str) -> None:
    """Anyone who works on bills may hold or dispute one. Rejecting is for approvers."""
    if State.REJECTED in stops:
        actor.require(Right.APPROVE)
    people.require_bookkeeper(actor)


@transaction.atomic
def stop(*, actor: Actor, bill: Bill, how: State, reason: str) -> Bill:
    bill = ledger.lock(bill)
    _require_right(actor, how, bill.stop)
    require_reason(reason)
    if how in (State.REJECTED, State.VOID):
        bill.head.approvals.update(is_revoked=True)
    bill.stop, bill.stop_reason = how, reason.strip()
    audit.record(actor, f"bill.{how}", f"{STOPS[how]}: {bill.stop_reason}", about=bill.id)
    ledger.refresh(bill)
    by_policy(bill)
    return bill


@transaction.atomic
def release(*, actor: Actor, bill: Bill, reason: str) -> Bill:
    """Lifts a hold, dispute, rejection or voiding. It never lifts the check of a bank account."""
    bill = ledger.lock(bill)
    _require_right(actor, bill.stop)
    require_reason(reason)
    if not bill.stop:
        raise Conflict(f"{bill} is not held, disputed, rejected or void.", code="not_stopped")
    if paid_in := queries.paid_in_another_currency(bill):
        fault = f"{bill} is in {bill.currency}. First reverse its payments in {paid_in}."
        raise Conflict(fault, code="other_currency")
    bill.stop = bill.stop_reason = ""
    audit.record(actor, "bill.released", f"released it: {reason.strip()}", about=bill.id)
    ledger.refresh(bill)
    by_policy(bill)
    return bill
