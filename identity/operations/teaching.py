"""Writing aliases. One that collides is kept but held back, and an event has a person asked about it."""

from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone

from aradus import locks
from aradus.errors import Conflict, invalid
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import aliases
from identity.models import Alias, Kind
from identity.resolution.lookup import exact, meaning

LOCK = "aliases"
CONTESTED = "alias.contested"


@transaction.atomic
def add_alias(*, actor: Actor, alias: Alias) -> Alias:
    """Takes an `aliases.draft`. Returns it saved, or the alias that already says as much."""
    actor.require(Right.REVIEW)
    locks.hold(LOCK)
    waiting = Alias.objects.filter(key=alias.key, is_contested=True)
    others = [*aliases.overlapping(alias), *(each for each in waiting if aliases.overlap(each, alias))]
    if same := next((each for each in others if each.target_id == alias.target_id), None):
        if alias.source != Alias.Source.OPERATOR or _covers(same, alias):
            return same
        raise Conflict(f"“{same}” has that meaning on some of these days. Remove it first.", code="duplicate")
    if aliases.overlapping(alias) or aliases.shadowed(alias):
        contest(alias)
        _record(actor, alias, "alias.contested", "proposed that")
    else:
        alias.save()
        _record(actor, alias, "alias.added", "taught that")
    return alias


def enter_alias(
    *, actor: Actor, kind: str, text: str, means: str, counterparty: str = "", **more: Any
) -> Alias:
    """For one that is typed in. `means` and `counterparty` are each an id, an exact name or a code."""
    if more.get("is_sku") and kind != Kind.PRODUCT:
        raise invalid("is_sku", "Only a product has a SKU.")
    target = exact(kind, means, field="means")
    alias = aliases.draft(
        actor,
        kind,
        text,
        target if kind in (Kind.PARTY, Kind.PRODUCT) else target.id,
        source=Alias.Source.OPERATOR,
        counterparty=exact(Kind.PARTY, counterparty, field="counterparty") if counterparty else None,
        **more,
    )
    return add_alias(actor=actor, alias=alias)


def contest(alias: Alias) -> None:
    alias.retired_at, alias.is_contested = timezone.now(), True
    alias.save(update_fields=None if alias._state.adding else Alias.changeable)
    events.emit(CONTESTED, alias=str(alias.id))


@transaction.atomic
def settle_alias(*, actor: Actor, alias: Alias, wins: bool) -> None:
    actor.require(Right.REVIEW)
    locks.hold(LOCK)
    alias = Alias.objects.get(id=alias.id)
    alias.is_contested = False
    if wins:
        for rival in aliases.overlapping(alias):
            retire_alias(actor=actor, alias=rival)
        alias.retired_at = None
    alias.save(update_fields=["is_contested", "retired_at"])
    _record(actor, alias, "alias.settled", "ruled that" if wins else "turned down that")


@transaction.atomic
def retire_alias(*, actor: Actor, alias: Alias) -> None:
    """For one that was wrong. One that has stopped being true is ended."""
    actor.require(Right.REVIEW)
    if Alias.objects.filter(id=alias.id, retired_at=None).update(retired_at=timezone.now()):
        _record(actor, alias, "alias.retired", "withdrew that")


@transaction.atomic
def end_alias(*, actor: Actor, alias: Alias, last_day: date) -> Alias:
    actor.require(Right.REVIEW)
    if not (alias.effective_from or last_day) <= last_day <= (alias.effective_until or last_day):
        raise invalid("effective_until", "Its last day must be one on which it holds.")
    alias.effective_until = last_day
    alias.save(update_fields=["effective_until"])
    _record(actor, alias, "alias.ended", f"made {last_day} the last day that")
    return alias


def _covers(one: Alias, other: Alias) -> bool:
    starts = (one.effective_from or date.min) <= (other.effective_from or date.min)
    return starts and (one.effective_until or date.max) >= (other.effective_until or date.max)


def _record(actor: Actor, alias: Alias, action: str, verb: str) -> None:
    scope = f" from {alias.counterparty}" if alias.counterparty else ""
    sentence = f"{verb} “{alias}”{scope} means {meaning(alias)}"
    audit.record(actor, action, sentence, about=alias.party_id or alias.product_id, after=str(alias.id))
    if alias.party_id:
        events.emit("party.changed", party=str(alias.party_id))
