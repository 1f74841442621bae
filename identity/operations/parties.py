from django.db import transaction

from aradus import locks
from aradus.errors import Refused
from aradus.outbox import events
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy.actors import Actor, Right
from identity import index, spelling
from identity.models import Identifier, Party, PartyRole
from identity.resolution import Mention, resolve


@transaction.atomic
def create_party(*, actor: Actor, mention: Mention, role: str = "", is_own: bool = False) -> Party:
    actor.require(Right.REVIEW)
    name_key = spelling.name_key(mention.name)
    if not name_key:
        raise Refused("Enter the name first, or choose someone who is already known.", code="name_required")
    party = records.insert(Party(name=mention.name.strip(), name_key=name_key, is_own=is_own))
    index.add([party])
    if tax_id := spelling.tax_id(mention.tax_id):
        Identifier.objects.create(
            party=party, kind=Identifier.Kind.TAX_ID, value=tax_id, key=spelling.tax_id_key(tax_id)
        )
    if role:
        PartyRole.objects.create(party=party, role=role)
    what = "one of our companies" if is_own else f"a {role or 'party'}"
    audit.record(actor, "party.created", f"added {party.name} as {what}", about=party.id)
    events.emit("party.changed", party=str(party.id))
    return party


@transaction.atomic
def find_or_create_party(*, actor: Actor, mention: Mention, role: str = "", is_own: bool = False) -> Party:
    """Two documents from one new supplier may be confirmed at the same moment."""
    locks.hold("new parties")
    party = resolve(mention).party
    if party is None:
        return create_party(actor=actor, mention=mention, role=role, is_own=is_own)
    if is_own:
        mark_own(actor=actor, party=party)
    if role:
        give_role(actor=actor, party=party, role=role)
    return party


@transaction.atomic
def give_role(*, actor: Actor, party: Party, role: str) -> None:
    actor.require(Right.REVIEW)
    if PartyRole.objects.get_or_create(party=party, role=role)[1]:
        audit.record(actor, "party.role_added", f"made {party.name} a {role}", about=party.id)
        events.emit("party.changed", party=str(party.id))


@transaction.atomic
def mark_own(*, actor: Actor, party: Party) -> None:
    actor.require(Right.REVIEW)
    if Party.objects.filter(id=party.id, is_own=False).update(is_own=True):
        party.is_own = True
        audit.record(actor, "party.marked_own", f"made {party.name} one of our companies", about=party.id)
        events.emit("party.changed", party=str(party.id))
