from django.db import transaction
from django.utils import timezone

from aradus.errors import Refused
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import spelling
from identity.models import BankAccount, Party


@transaction.atomic
def add_bank_account(
    *, actor: Actor, party: Party, number: str, method: BankAccount.Method, note: str = ""
) -> BankAccount:
    """Records that the actor has verified the account. Verifying it again changes nothing."""
    if not actor.may(Right.APPROVE):
        actor.require(Right.REVIEW)
    if not (number := spelling.account_number(number)):
        raise Refused("Enter the account's number.", code="invalid")
    account, created = BankAccount.objects.get_or_create(
        party=party,
        number=number,
        retired_at=None,
        defaults={"method": method, "note": note, **actor.signature},
    )
    if created:
        audit.record(actor, "party.account_verified", f"verified the bank account {number}", about=party.id)
        events.emit("party.account_verified", party=str(party.id), account=str(account.id))
    return account


@transaction.atomic
def retire_bank_account(*, actor: Actor, account: BankAccount) -> None:
    actor.require(Right.REVIEW)
    if BankAccount.objects.filter(id=account.id, retired_at=None).update(retired_at=timezone.now()):
        sentence = f"retired the bank account {account.number}"
        audit.record(actor, "party.account_retired", sentence, about=account.party_id)
        events.emit("party.account_retired", party=str(account.party_id), account=str(account.id))
