"""Merging a duplicate party. Its row stays, so that whatever pointed to it still tells the truth."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from aradus import locks
from aradus.errors import Refused
from aradus.outbox import events
from aradus.policies import operations as policies
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import aliases, index, queries
from identity.models import Alias, BankAccount, Kind, Party
from identity.operations import parties, teaching


@transaction.atomic
def merge_parties(*, actor: Actor, party: Party, into: Party) -> Party:
    actor.require(Right.ADMINISTER)
    if party == into:
        raise Refused("A party cannot be merged into itself.", code="invalid")
    locks.hold(parties.LOCK)
    party, into = parties.locked(party), parties.locked(into)
    if party.is_own != into.is_own:
        raise Refused("One of our companies can only be merged with another of ours.", code="invalid")
    # Earlier duplicates are pointed at the survivor too, so one step always reaches it.
    Party.objects.filter(Q(id=party.id) | Q(merged_into=party)).update(merged_into=into)
    index.remove(party)
    audit.record(
        actor, "party.merged", f"merged {party.name} into {into.name}", about=party.id, after=str(into.id)
    )
    into = _carry_details(actor, party, into)
    _carry_accounts(party, into)
    _carry_aliases(party, into)
    policies.hand_on(actor=actor, party_id=party.id, into=into.id)
    if party.name_key != into.name_key:
        name = aliases.draft(actor, Kind.PARTY, party.name, into, source=Alias.Source.MERGE)
        teaching.add_alias(actor=actor, alias=name)
    events.emit("party.merged", party=str(party.id), into=str(into.id))
    return into


def _carry_details(actor: Actor, party: Party, into: Party) -> Party:
    known = party.contacts.filter(email__in=into.contacts.exclude(email="").values("email"))
    known.delete()
    party.contacts.update(party=into)
    columns = ("country", "address", "default_terms", "is_intermediary")
    return parties.edit_party(
        actor=actor,
        party=into,
        roles={each.role for side in (party, into) for each in side.roles.all()},
        tax_ids={*party.tax_ids, *into.tax_ids},
        **{name: getattr(into, name) or getattr(party, name) for name in columns},
    )


def _carry_accounts(party: Party, into: Party) -> None:
    """Each keeps its verifier. One that the survivor has retired is not brought back."""
    known = into.bank_accounts.values("number")
    BankAccount.objects.bulk_create(
        BankAccount(
            party=into,
            **{name: getattr(each, name) for name in ("number", "method", "note", "created_at")},
            **each.signature,
        )
        for each in queries.bank_accounts(party).exclude(number__in=known)
    )


def _carry_aliases(party: Party, into: Party) -> None:
    locks.hold(teaching.LOCK)
    Alias.objects.filter(party=party).update(party=into)
    for alias in Alias.objects.filter(counterparty=party):
        alias.counterparty = into
        rivals = [] if alias.retired_at else aliases.overlapping(alias)
        if any(each.target_id != alias.target_id for each in rivals):
            teaching.contest(alias)
        else:
            alias.retired_at = timezone.now() if rivals else alias.retired_at
            alias.save(update_fields=["counterparty", "retired_at"])
