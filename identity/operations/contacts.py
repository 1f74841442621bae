from django.db import transaction

from aradus.errors import Conflict, invalid
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity.models import Contact
from identity.operations.checking import require_valid
from identity.operations.parties import locked


@transaction.atomic
def save_contact(*, actor: Actor, contact: Contact, **changes: str) -> Contact:
    actor.require(Right.REVIEW)
    party, verb = locked(contact.party), "added" if contact._state.adding else "changed"
    for name, value in changes.items():
        setattr(contact, name, value.strip())
    contact.email = contact.email.lower()
    if not str(contact):
        raise invalid("name", "Enter a name, an email address or a phone number.")
    require_valid(contact)
    if contact.email and party.contacts.filter(email=contact.email).exclude(id=contact.id).exists():
        raise Conflict(f"{party.name} already has the contact {contact.email}.", code="duplicate")
    contact.save()
    details = ", ".join(filter(None, (contact.name, contact.email, contact.phone)))
    audit.record(actor, "party.contact_saved", f"{verb} the contact {details}", about=party.id)
    return contact


@transaction.atomic
def remove_contact(*, actor: Actor, contact: Contact) -> None:
    actor.require(Right.REVIEW)
    audit.record(actor, "party.contact_removed", f"removed the contact {contact}", about=contact.party_id)
    contact.delete()
