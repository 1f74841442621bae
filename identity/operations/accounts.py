import re

from django.db import transaction
from django.utils import timezone
from stdnum import iban

from aradus.errors import invalid
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import spelling
from identity.models import BankAccount, Party

LONGEST = 600
"""Any account that a bill can name: 200 characters, which upper case may treble."""


@transaction.atomic
def add_bank_account(
    *, actor: Actor, party: Party, number: str, method: BankAccount.Method, note: str = ""
) -> BankAccount:
    """Records that the actor has verified the account. Verifying it again changes nothing."""
    if not actor.may(Right.APPROVE):
        actor.require(Right.REVIEW)
    if not 0 < len(number := spelling.account_number(number)) <= LONGEST:
        raise invalid("number", "Enter the account's number.")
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


def enter_bank_account(*, actor: Actor, party: Party, number: str, note: str = "") -> BankAccount:
    """Typing an account in lets bills that name it pass unasked, so it takes an admin."""
    actor.require(Right.ADMINISTER)
    number = spelling.account_number(number)
    if re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", number) and not iban.is_valid(
        number, check_country=False
    ):
        raise invalid("number", "This IBAN's check digits are wrong.")
    return add_bank_account(
        actor=actor, party=party, number=number, method=BankAccount.Method.PERSON, note=note
    )


@transaction.atomic
def retire_bank_account(*, actor: Actor, account: BankAccount) -> None:
    actor.require(Right.REVIEW)
    if BankAccount.objects.filter(id=account.id, retired_at=None).update(retired_at=timezone.now()):
        sentence = f"retired the bank account {account.number}"
        audit.record(actor, "party.account_retired", sentence, about=account.party_id)
        events.emit("party.account_retired", party=str(account.party_id), account=str(account.id))
