"""Building aliases, finding those in force, and telling when two collide."""

from collections.abc import Collection
from datetime import date
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from identity import index, spelling
from identity.models import Alias, Kind, Party, Product


def key(kind: str, text: str, *, is_sku: bool = False) -> str:
    if is_sku:
        return f"#{code}" if (code := spelling.sku_key(text)) else ""
    return spelling.product_key(text) if kind == Kind.PRODUCT else spelling.name_key(text)


def draft(
    actor: Actor,
    kind: str,
    text: str,
    target: Party | Product | str,
    *,
    source: Alias.Source,
    counterparty: Party | None = None,
    is_sku: bool = False,
    effective_from: date | None = None,
    effective_until: date | None = None,
) -> Alias:
    """An unsaved alias. `target` is a party, a product or, for the other kinds, a code."""
    text = " ".join(text.split())
    if not key(kind, text, is_sku=is_sku) or len(text) > 500:
        raise Refused("An alias needs a letter or a digit, and at most 500 characters.", code="invalid")
    if effective_from and effective_until and effective_until < effective_from:
        raise Refused("The alias would end before it starts.", code="invalid")
    return Alias(
        kind=kind,
        text=text,
        key=key(kind, text, is_sku=is_sku),
        is_sku=is_sku,
        counterparty=counterparty,
        source=source,
        effective_from=effective_from,
        effective_until=effective_until,
        **{"code" if isinstance(target, str) else str(kind): target},
        **actor.signature,
    )


def overlap(one: Alias, other: Alias) -> bool:
    """Whether both speak of the same spelling, in the same scope, on some day."""
    start = max(each.effective_from or date.min for each in (one, other))
    end = min(each.effective_until or date.max for each in (one, other))
    same = (one.kind, one.key, one.counterparty_id) == (other.kind, other.key, other.counterparty_id)
    return same and start <= end


def live() -> QuerySet[Alias]:
    return Alias.objects.filter(retired_at=None).select_related("party", "product", "counterparty")


def search(text: str) -> QuerySet[Alias]:
    """By how they start."""
    starts = {key(Kind.PARTY, text), key(Kind.PRODUCT, text), key(Kind.PRODUCT, text, is_sku=True)} - {""}
    ranges = [Q(key__range=(start, start + index.LAST)) for start in starts]
    return live().filter(reduce(or_, ranges, Q(pk__in=[])))


def in_force(kind: str, keys: Collection[str], counterparty: Party | None, day: date) -> dict[str, Alias]:
    """By key. A counterparty's own alias hides the one for everyone."""
    found = Alias.objects.filter(
        Q(counterparty=None) | Q(counterparty=counterparty), kind=kind, key__in=keys, retired_at=None
    ).exclude(Q(effective_from__gt=day) | Q(effective_until__lt=day))
    if kind in (Kind.PARTY, Kind.PRODUCT):
        found = found.select_related(str(kind))
    return {each.key: each for each in sorted(found, key=lambda each: each.counterparty_id is not None)}


def overlapping(alias: Alias) -> list[Alias]:
    return [each for each in live().filter(key=alias.key).exclude(id=alias.id) if overlap(each, alias)]


def shadowed(alias: Alias) -> list[Party]:
    """The parties whose documents an alias would take over, because it is their own name."""
    if alias.kind != Kind.PARTY:
        return []
    namesakes = list(Party.objects.filter(name_key=alias.key, merged_into=None))
    return [each for each in namesakes if each.id != alias.party_id]
