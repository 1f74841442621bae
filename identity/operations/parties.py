from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import transaction

from aradus import locks
from aradus.errors import Conflict, Refused, invalid
from aradus.outbox import events
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy.actors import Actor, Right
from identity import index, queries, spelling
from identity.models import Identifier, Party, PartyRole
from identity.operations.checking import require_valid
from identity.reference import countries
from identity.resolution import Mention, resolve

LOCK = "new parties"


@transaction.atomic
def create_party(*, actor: Actor, mention: Mention, role: str = "", is_own: bool = False) -> Party:
    actor.require(Right.REVIEW)
    party = Party(name=mention.name, is_own=is_own)
    _tidy(party)
    index.add([records.insert(party)])
    _add_tax_ids(party, [mention.tax_id])
    if role:
        PartyRole.objects.create(party=party, role=role)
    what = "one of our companies" if is_own else f"a {role or 'party'}"
    _changed(actor, party, "party.created", f"added {party.name} as {what}")
    return party


@transaction.atomic
def find_or_create_party(
    *,
    actor: Actor,
    mention: Mention,
    role: str = "",
    is_own: bool = False,
    passed_over: Collection[UUID] = (),
) -> Party:
    """Two documents from one new supplier may be confirmed at the same moment.

    `passed_over` are candidates that the person saw and did not take.
    """
    locks.hold(LOCK)
    party = resolve(mention, exclude=passed_over).record
    if party is None:
        return create_party(actor=actor, mention=mention, role=role, is_own=is_own)
    if is_own:
        party = edit_party(actor=actor, party=party, is_own=True)
    if role:
        give_role(actor=actor, party=party, role=role)
    return party


def has_other_company(mention: Mention) -> bool:
    """Whether we have companies and this is none of them. It stays so until the transaction ends."""
    locks.hold(LOCK)
    ours = queries.own_entities()
    return bool(ours) and resolve(mention).record not in ours


@transaction.atomic
def add_party(*, actor: Actor, name: str, tax_ids: Collection[str] = (), **details: Any) -> Party:
    """For one that is typed in. A namesake needs a tax id of its own, so a form sent twice adds one party."""
    actor.require(Right.REVIEW)
    locks.hold(LOCK)
    wanted = set(map(spelling.tax_id, tax_ids))
    for other in queries.parties().filter(name_key=spelling.name_key(name)):
        if wanted <= set(other.tax_ids):
            raise Conflict(
                f"{other.name} is already known. A namesake needs its own tax id.", code="duplicate"
            )
    party = create_party(actor=actor, mention=Mention(name), is_own=details.get("is_own", False))
    _apply(party, tax_ids=tax_ids, **details)
    return party


@transaction.atomic
def edit_party(*, actor: Actor, party: Party, **changes: Any) -> Party:
    """`changes` are columns, or the whole list of `roles` or `tax_ids`."""
    actor.require(Right.REVIEW)
    party = locked(party)
    before = _state(party)
    _apply(party, **changes)
    after = _state(party)
    if changed := [name for name in after if after[name] != before[name]]:
        said = "; ".join(_describe(name, after[name]) for name in changed)
        _changed(
            actor, party, "party.edited", f"changed {before['name']}: {said}", before=before, after=after
        )
    return party


@transaction.atomic
def give_role(*, actor: Actor, party: Party, role: str) -> None:
    actor.require(Right.REVIEW)
    if PartyRole.objects.get_or_create(party=party, role=role)[1]:
        _changed(actor, party, "party.role_added", f"made {party.name} a {role}")


def locked(party: Party) -> Party:
    """The party as it stands now. It cannot be merged away until the transaction ends."""
    party = Party.objects.select_for_update(no_key=True).get(id=party.id)
    if party.merged_into:
        raise Conflict(f"{party.name} has been merged into {party.merged_into.name}.", code="merged")
    return party


def _apply(
    party: Party,
    *,
    roles: Collection[str] | None = None,
    tax_ids: Collection[str] | None = None,
    **columns: Any,
) -> None:
    index.remove(party)
    for name, value in columns.items():
        setattr(party, name, value)
    _tidy(party)
    party.save()
    index.add([party])
    if roles is not None:
        party.roles.exclude(role__in=roles).delete()
        PartyRole.objects.bulk_create(
            (PartyRole(party=party, role=each) for each in roles), ignore_conflicts=True
        )
    if tax_ids is not None:
        party.identifiers.exclude(value__in=map(spelling.tax_id, tax_ids)).delete()
        _add_tax_ids(party, tax_ids)


def _tidy(party: Party) -> None:
    party.name, party.name_key = " ".join(party.name.split()), spelling.name_key(party.name)
    if not party.name_key:
        raise Refused("Enter the name first, or choose someone who is already known.", code="name_required")
    if party.country and not countries.code(party.country):
        raise invalid("country", f"{party.country} is not a country.")
    party.country = party.country and countries.code(party.country)
    if party.is_own and party.is_intermediary:
        raise invalid("is_intermediary", "One of our companies cannot also be a bank, factor or platform.")
    require_valid(party)


def _add_tax_ids(party: Party, printed: Collection[str]) -> None:
    values = [value for value in map(spelling.tax_id, printed) if value]
    if any(len(value) > 50 for value in values):
        raise invalid("tax_ids", "A tax id has at most 50 characters.")
    kind = Identifier.Kind.TAX_ID
    rows = (Identifier(party=party, kind=kind, value=each, key=spelling.tax_id_key(each)) for each in values)
    Identifier.objects.bulk_create(rows, ignore_conflicts=True)


def _state(party: Party) -> dict[str, Any]:
    columns = ("name", "country", "address", "default_terms", "is_own", "is_intermediary")
    roles = sorted(each.role for each in party.roles.all())
    return {name: getattr(party, name) for name in columns} | {
        "roles": roles,
        "tax_ids": sorted(party.tax_ids),
    }


def _describe(name: str, value: Any) -> str:
    if isinstance(value, bool):
        what = "one of our companies" if name == "is_own" else "a bank, factor or platform"
        return f"{'now' if value else 'no longer'} {what}"
    return (
        f"{name.replace('_', ' ')} now {(', '.join(value) if isinstance(value, list) else value) or 'empty'}"
    )


def _changed(actor: Actor, party: Party, action: str, sentence: str, **states: Any) -> None:
    audit.record(actor, action, sentence, about=party.id, **states)
    events.emit("party.changed", party=str(party.id))
