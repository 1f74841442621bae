"""Creating and editing shipments, for bookings and for people."""

import re
from datetime import date
from typing import Any

from django.db import transaction
from stdnum import iso6346

from aradus.errors import Conflict, Refused, invalid
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy.actors import Actor, Right
from logistics.shipments import containers, deriving, facts, finding, papers
from logistics.shipments.models import Shipment
from pipeline.reading.values import dates
from pipeline.reading.values.folding import squeeze
from pipeline.reading.values.identifiers import compact
from pipeline.tasks.kinds import Answer, TaskKind, requiring

GIVEN_ONCE = ("mode", "bl_number", "origin_name", "destination_name")
"""Never edits: the number says which document is its own, and tracking rules on the route."""


@transaction.atomic
def find_or_create(*, actor: Actor, mode: str, **values: Any) -> Shipment:
    """The shipment that a booking is for. Its bill of lading joins it, whichever of the two comes first."""
    actor.require(Right.REVIEW)
    deriving.lock()
    said = facts.entered({"mode": mode, **values})
    if (day := facts.day(said)) and day.year not in dates.YEARS:
        raise Refused(f"Nothing ships on {day}. Check the year.", code="invalid")
    found = finding.numbered(said.get("bl_number", ""), facts.day(said))
    shipment = next(iter(found), None) or finding.partners(said, is_booking=True)[0] or create(actor)
    orders = sorted({*shipment.booked.get("order_numbers", ()), *said.get("order_numbers", ())})
    shipment.booked = facts.layered(said, shipment.booked, {"order_numbers": orders})
    shipment.save()
    return deriving.refresh(shipment.id)


def unbook(shipment: Shipment) -> None:
    """Its last booking is cancelled. With no transport document either, it is withdrawn."""
    deriving.lock()
    if Shipment.objects.filter(id=shipment.id, bl_number="", edits={}).update(booked={}):
        deriving.refresh(shipment.id)


@transaction.atomic
def type_in(*, actor: Actor, **values: Any) -> Shipment:
    actor.require(Right.REVIEW)
    deriving.lock()
    _require_containers(values)
    said = facts.entered(values)
    if not any(squeeze(said.get(name, "")) for name in ("bl_number", "booking_number")):
        raise Refused("Give its number or its booking's.", code="invalid", fields={"bl_number": "Give it."})
    shipment = create(actor)
    shipment.booked = {name: said[name] for name in GIVEN_ONCE if name in said}
    shipment.edits = {name: value for name, value in said.items() if name not in GIVEN_ONCE}
    _require_unused(shipment, said.get("bl_number", ""), facts.day(said))
    shipment.save()
    return deriving.refresh(shipment.id)


@transaction.atomic
def edit(*, actor: Actor, shipment: Shipment, **values: Any) -> Shipment:
    """A value outranks every paper from now on. An empty one gives its place back to them."""
    actor.require(Right.REVIEW)
    deriving.lock()
    _require_containers(values)
    shipment = Shipment.objects.get(id=shipment.id)
    if shipment.is_withdrawn:
        raise Conflict("This shipment is withdrawn.", code="withdrawn")
    before, number = (
        facts.layered(shipment.edits, {"bl_number": shipment.bl_number}),
        values.pop("bl_number", ""),
    )
    if number and number != shipment.bl_number:
        if papers.head(papers.of(shipment.id)):
            raise Conflict("Its number comes from its document. Correct that instead.", code="has_document")
        shipment.booked["bl_number"] = number
        _require_unused(shipment, number, shipment.shipped_on)
    shipment.edits = facts.entered(shipment.edits | values)
    shipment.save()
    after = facts.layered(shipment.edits, {"bl_number": number or shipment.bl_number})
    if changed := [name for name in before | after if before.get(name) != after.get(name)]:
        sentence = f"changed {facts.described(changed, before, after)}"
        audit.record(actor, "shipment.edited", sentence, about=shipment.id, before=before, after=after)
    return deriving.refresh(shipment.id)


def create(actor: Actor) -> Shipment:
    shipment = records.insert(Shipment())
    audit.record(actor, "shipment.created", "created the shipment", about=shipment.id)
    return shipment


def _require_containers(values: dict[str, Any]) -> None:
    """Only the shape. A wrong check digit raises a task, since some boxes really carry one."""
    for number in values.get("container_numbers") or ():
        if not re.fullmatch("[A-Z]{4}[0-9]{7}", compact(number)):
            message = f"“{number[:40]}” is no container's number, which has four letters and seven digits."
            raise invalid("container_numbers", message)


def _require_unused(shipment: Shipment, number: str, day: date | None) -> None:
    if any(each != shipment and not each.is_withdrawn for each in finding.numbered(number, day)):
        message = f"There is a shipment {number} already."
        raise Conflict(message, code="duplicate", fields={"bl_number": message})


def _settle_container(answer: Answer, identifier: str) -> None:
    deriving.lock()
    shipment = Shipment.objects.get(id=answer.task.business_object_id)
    verdicts = shipment.edits.get("corrected", {}) | {answer.task.payload["printed"]: identifier}
    edit(actor=answer.actor, shipment=shipment, corrected=verdicts)


def _correct_container(answer: Answer) -> None:
    if not iso6346.is_valid(number := compact(str(answer.params.get("number", "")))):
        raise Refused("That is not a container's number with a right check digit.", code="invalid")
    _settle_container(answer, number)


def _leave_container(answer: Answer) -> None:
    """Whoever types a number under the proposed choice means that number."""
    if answer.params.get("number"):
        _correct_container(answer)
    else:
        _settle_container(answer, "")


CONTAINER = TaskKind(
    containers.KIND,
    requiring(printed="string"),
    {
        "correct": _correct_container,
        "trust": lambda answer: _settle_container(answer, answer.task.payload["printed"]),
        "leave": _leave_container,
    },
    panel="shipments/_container_number.html",
)
