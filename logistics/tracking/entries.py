"""What people enter: a milestone, an estimate or a new destination."""

from collections.abc import Sequence
from datetime import date, timedelta

from django import forms
from django.db import transaction
from django.utils import timezone
from uuid_utils.compat import uuid7

from aradus.errors import Conflict, Refused, invalid
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity.models import Kind
from identity.resolution.order import Setting
from identity.resolution.transport import resolve_entry
from logistics.shipments.models import Shipment
from logistics.tracking import free_time, projection, wording
from logistics.tracking.facts import (
    DATED,
    LABELS,
    MILESTONES,
    OF_A_UNIT,
    OPERATOR,
    PORTS,
    YEARS,
    Claim,
    Observed,
)
from logistics.tracking.observing import Log, key
from pipeline.tasks.kinds import Answer, TaskKind, note, requiring

DAYS, TEXT = forms.IntegerField(min_value=1, max_value=365), forms.CharField(max_length=100)


@transaction.atomic
def enter(*, actor: Actor, shipment: Shipment, fact: str, value: str, units: Sequence[str] = ()) -> None:
    """With no units, a milestone is for every container that has not reached it yet."""
    actor.require(Right.REVIEW)
    log, value = Log.lock(shipment), _cleaned(shipment, fact, value)
    reference, now, aboard = str(uuid7()), timezone.now(), log.state().units
    named = [key(each) for each in units if each]
    if named and fact not in OF_A_UNIT:
        raise invalid("unit", f"“{LABELS[fact]}” is for the whole shipment, not for one container.")
    if strangers := sorted(set(named) - set(aboard)):
        raise invalid("unit", f"The shipment has no container {strangers[0]}.")
    each_unit = named or (aboard if fact in MILESTONES and fact in OF_A_UNIT else ()) or [""]
    tried = tuple(Claim(OPERATOR, reference, now, fact, value, unit) for unit in each_unit)
    state = log.state(on_trial=Observed(reference, 1, tried))
    admitted = [each for each in tried if state.get(fact, each.unit) == each or each in state.via]
    if not admitted:
        raise Conflict(state.refused.get(tried[0], "It already says so."), code="refused_by_rule")
    claims = [{"fact": fact, "value": value, "unit": each.unit} for each in admitted]
    log.append(actor, reference, claims, now, source=OPERATOR, title=actor.name)
    audit.record(actor, "tracking.entered", f"entered “{wording.sentence(admitted)}”", about=shipment.id)
    projection.write(log)


@transaction.atomic
def take_back(*, actor: Actor, shipment: Shipment, reference: str) -> None:
    """The way out of a slip of the hand. The entry stays in the log."""
    actor.require(Right.REVIEW)
    log = Log.lock(shipment)
    entry = log.latest().get(reference)
    if not entry or entry.source != OPERATOR:
        raise Refused("Only what a person entered can be taken back.", code="not_an_entry")
    if entry.payload:
        log.append(actor, reference, [], timezone.now(), source=OPERATOR, title=actor.name)
        sentence = f"took back “{wording.sentence(entry.observed.claims)}”"
        audit.record(actor, "tracking.taken_back", sentence, about=shipment.id)
        projection.write(log)


def _cleaned(shipment: Shipment, fact: str, text: str) -> str:
    if fact not in LABELS:
        raise invalid("fact", "Choose what to enter.")
    field = DAYS if fact == "free_days" else TEXT
    try:
        value = field.clean(text)
    except forms.ValidationError as error:
        raise invalid("value", f"{LABELS[fact]}: {error.messages[0]}") from error
    if fact in PORTS:
        return _port(shipment, value)
    return _day(fact, value).isoformat() if fact in DATED else str(value)


def _day(fact: str, text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise invalid("value", "Give a date, such as 2027-03-04.") from None
    if day.year not in YEARS:
        raise invalid("value", "Check the year.")
    # It is already tomorrow in some ports.
    if fact in MILESTONES and day > timezone.localdate() + timedelta(days=1):
        raise invalid("value", "That day has not come yet. Enter it as expected instead.")
    return day


def _port(shipment: Shipment, text: str) -> str:
    kind = Kind.AIRPORT if shipment.mode == Shipment.Mode.AIR else Kind.PORT
    found = resolve_entry(kind, text, Setting()).record or resolve_entry(kind, text.upper(), Setting()).record
    if not found:
        raise invalid("value", f"No {kind} is known as “{text}”. Give its name or code.")
    return found.id


def _picked_up(answer: Answer) -> None:
    shipment, today = Shipment.objects.get(id=answer.task.payload["shipment"]), timezone.localdate()
    units = answer.task.payload["units"]
    enter(actor=answer.actor, shipment=shipment, fact="picked_up", value=today.isoformat(), units=units)


FREE_TIME = TaskKind(
    free_time.KIND,
    requiring(shipment="string", day="string", units="array"),
    {"noted": note, "picked_up": _picked_up},
)
