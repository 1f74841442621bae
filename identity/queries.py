from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from identity import spelling
from identity.models import BankAccount, Party


def parties() -> QuerySet[Party]:
    return Party.objects.filter(merged_into=None).order_by("id")


def by_id(party_id: object) -> Party | None:
    """For an id that a user supplied, and that may be anything."""
    try:
        return parties().filter(id=str(party_id)).first()
    except ValidationError:
        return None


def own_entities() -> list[Party]:
    return list(parties().filter(is_own=True).prefetch_related("identifiers"))


def search(text: str) -> QuerySet[Party]:
    key = spelling.name_key(text)
    return parties().filter(name_key__contains=key) if key else Party.objects.none()


def bank_accounts(party: Party) -> QuerySet[BankAccount]:
    """The verified accounts that may be paid, oldest first."""
    return BankAccount.objects.filter(party=party, retired_at=None).order_by("id")


def is_own_account(number: str) -> bool:
    """A direct debit prints the buyer's account."""
    number = spelling.account_number(number)
    return BankAccount.objects.filter(number=number, retired_at=None, party__is_own=True).exists()
