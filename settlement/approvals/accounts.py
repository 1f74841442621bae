"""The check of bank accounts: a bill that names an unknown one is stopped until a person verifies it."""

from django.db import transaction
from django.db.models import Q, QuerySet

from aradus.errors import Conflict, Forbidden, invalid
from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import Actor
from identity import operations as identity
from identity import queries as parties
from identity import spelling
from identity.models import BankAccount, Party
from pipeline.tasks import standalone
from pipeline.tasks.kinds import Answer, Choice, Question, TaskKind, note, requiring
from settlement import ledger, policies, queries
from settlement.approvals import approving, people
from settlement.models import Bill, Payment, Printing, Revision


def adopt_first(actor: Actor, bill: Bill, revision: Revision) -> None:
    """A supplier's first account comes with the supplier. One that we have paid before is no longer new."""
    supplier = revision.counterparty
    if (
        bill.direction != Bill.Direction.PAYABLE
        or not revision.bank_account
        or supplier.bank_accounts.exists()
    ):
        return
    theirs = Revision.objects.filter(bill__counterparty=supplier)
    if not theirs.filter(Q(approvals__isnull=False) | Q(bill__in=Payment.objects.values("bill"))).exists():
        method = BankAccount.Method.WITH_SUPPLIER
        identity.add_bank_account(actor=actor, party=supplier, number=revision.bank_account, method=method)


def drop_misread(actor: Actor, old: Revision) -> None:
    """After a correction. A first account goes with the reading that it came from, if no other bill names it."""
    adopted = parties.bank_accounts(old.counterparty).filter(
        number=old.bank_account, method=BankAccount.Method.WITH_SUPPLIER
    )
    named = Revision.objects.filter(
        counterparty=old.counterparty, bank_account=old.bank_account, is_withdrawn=False
    )
    if (account := adopted.first()) and not named.exists():
        identity.retire_bank_account(actor=actor, account=account)


def ask_if_unverified(bill: Bill) -> None:
    if bill.state not in (Bill.State.STOPPED, Bill.State.ON_HOLD) or not (
        number := ledger.unverified_account(bill)
    ):
        return
    question = Question(
        VERIFICATION.name,
        f"{bill.counterparty} asks to be paid into a new bank account, {number}",
        [
            Choice("keep_stopped", "Keep its bills stopped for now", proposed=True),
            Choice("verify", "I have verified the account with the supplier"),
        ],
        key=f"{bill.counterparty_id}:{number}",
        payload={"party": str(bill.counterparty_id), "account": number},
        about=bill.id,
    )
    origin = Printing.objects.filter(revision=bill.head).values_list("item", flat=True).first()
    shown = {"number": bill.number, "total": bill.total, "currency": bill.currency, "due_on": bill.due_on}
    standalone.ask(question, origin=origin, counterparty_name=bill.counterparty.name, **shown)


@transaction.atomic
def verify(*, actor: Actor, party: Party, number: str, how: str) -> None:
    """Once for the account, which frees every bill that names it."""
    people.require_bookkeeper(actor)
    party = party.survivor
    if not how.strip():
        raise invalid("how", "Say how you verified it, such as whom you rang and on which number.")
    ledger.lock_issuers(party.id)
    bills = list(_naming(party, number))
    if not bills:
        raise Conflict("No current bill of this supplier names that account.", code="stale")
    person = people.behind(actor)
    if any(
        policies.of_bill("approval", each)["four_eyes"] and person in people.who_entered(each)
        for each in bills
    ):
        raise Forbidden(
            "You entered a bill with this account, so someone else must verify it.", code="four_eyes"
        )
    identity.add_bank_account(
        actor=actor, party=party, number=number, method=BankAccount.Method.PERSON, note=how
    )
    for bill in bills:
        audit.record(
            actor, "bill.account_verified", f"verified the bank account {number}: {how}", about=bill.id
        )
    _recheck(party, number)


def verify_for(*, actor: Actor, bill: Bill, number: str, how: str) -> Bill:
    verify(actor=actor, party=bill.counterparty, number=spelling.account_number(number), how=how)
    return queries.bills().get(id=bill.id)


@transaction.atomic
def on_account_change(payload: Payload) -> None:
    account = BankAccount.objects.select_related("party").get(id=payload["account"])
    party = account.party.survivor
    ledger.lock_issuers(party.id)
    _recheck(party, account.number)


def _recheck(party: Party, number: str) -> None:
    is_known = parties.bank_accounts(party).filter(number=number).exists()
    states = [Bill.State.STOPPED] if is_known else [Bill.State.RECORDED, Bill.State.APPROVED]
    for bill_id in _naming(party, number).filter(state__in=states).values_list("id", flat=True):
        bill = queries.bills().get(id=bill_id)
        ledger.refresh(bill)
        ask_if_unverified(bill)
        approving.by_policy(bill)
    if is_known:
        standalone.withdraw(VERIFICATION.name, f"{party.id}:{number}")


def _naming(party: Party, number: str) -> QuerySet[Bill]:
    return queries.documents_of(party).filter(direction=Bill.Direction.PAYABLE, current__bank_account=number)


def _verify(answer: Answer) -> None:
    payload = answer.task.payload
    party = Party.objects.get(id=payload["party"])
    verify(actor=answer.actor, party=party, number=payload["account"], how=answer.params.get("how", ""))


VERIFICATION = TaskKind(
    "bank_account",
    requiring(party="string", account="string"),
    {"keep_stopped": note, "verify": _verify},
    panel="settlement/_verify_question.html",
    context=lambda task: {"known": BankAccount.objects.filter(party=task.payload["party"], retired_at=None)},
)
