from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from aradus.errors import invalid
from identity import index, spelling
from identity.models import BankAccount, Identifier, Kind, Party, Product


def parties() -> QuerySet[Party]:
    return Party.objects.filter(merged_into=None).order_by("id")


def by_id(record_id: object, among: QuerySet[Any] | None = None) -> Any:
    """For an id that a user supplied, and that may be anything. It looks among the parties unless told."""
    try:
        return (parties() if among is None else among).filter(id=str(record_id)).first()
    except ValidationError:
        return None


def own_entities() -> list[Party]:
    return list(parties().filter(is_own=True).prefetch_related("identifiers"))


def survivor(party_id: UUID | str) -> Party:
    return Party.objects.get(id=party_id).survivor


def tax_id_holders(tax_id: str) -> list[Party]:
    if not (key := spelling.tax_id_key(tax_id)):
        return []
    identifiers = Identifier.objects.filter(kind=Identifier.Kind.TAX_ID, key=key).select_related("party")
    holders = (each.party for each in identifiers.order_by("id") if spelling.same_tax_id(each.value, tax_id))
    return list(dict.fromkeys(each for each in holders if each and not each.merged_into_id))


def search(text: str) -> QuerySet[Party]:
    """By the starts of words in the name, or by a whole tax id."""
    ids = index.having_words(Kind.PARTY, text) + [each.id for each in tax_id_holders(text)]
    return parties().filter(id__in=ids).order_by("name_key")


def search_products(text: str) -> QuerySet[Product]:
    """By the starts of words in the name, or by a whole SKU or barcode."""
    ids = index.having_words(Kind.PRODUCT, text)
    if key := spelling.sku_key(text):
        ids += Product.objects.filter(sku_key=key).exclude(sku_key="").values_list("id", flat=True)
    if barcode := spelling.gtin(text):
        ids += Identifier.objects.filter(kind=Identifier.Kind.GTIN, key=barcode).values_list(
            "product", flat=True
        )
    return Product.objects.filter(id__in=ids).order_by("name_key")


def bank_accounts(party: Party) -> QuerySet[BankAccount]:
    """The verified accounts that may be paid, oldest first."""
    return BankAccount.objects.filter(party=party, retired_at=None).order_by("id")


def is_own_account(number: str) -> bool:
    """A direct debit prints the buyer's account."""
    number = spelling.account_number(number)
    return BankAccount.objects.filter(number=number, retired_at=None, party__is_own=True).exists()


def our_company(entity: Party | None, counterparty: Party) -> Party | None:
    ours = own_entities()
    entity = entity or (ours[0] if len(ours) == 1 else None)
    if (entity or ours) and (entity not in ours or entity == counterparty):
        raise invalid(
            "entity", "Choose which of our companies it concerns. That cannot also be the other party."
        )
    return entity
