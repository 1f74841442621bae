"""The writes that a person, a token, an import or an ERP makes to orders, quotes, requests and goods receipts."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from aradus import money
from aradus.errors import Conflict, Refused, invalid
from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import WORKER, Actor, ActorType, Right
from commercial import products, queries, revising, terms
from commercial.models import Order, Revision
from commercial.revising import Plan
from identity import queries as identity
from identity.models import Party
from pipeline.documents.models import Document
from pipeline.reading.values.folding import squeeze
from pipeline.records.models import EvidenceBinding

MOST_LINES = 5000
Kind, State = Order.Kind, Order.State
VERBS = {"open": "reopened", "closed": "closed", "cancelled": "cancelled"}


@transaction.atomic
def save(
    *,
    actor: Actor,
    counterparty: Party,
    values: Mapping[str, Any],
    kind: str = Kind.ORDER,
    side: str = Order.Side.PURCHASE,
    entity: Party | None = None,
    is_new: bool = False,
    evidence: Document | None = None,
) -> Order:
    """Creates the record with this number and counterparty, or revises it. Saying the same again changes nothing.

    `values` are as `terms.of` takes them. `is_new` forbids a revision. `evidence` is the paper that it was taken from.
    """
    plan = prepare(actor, Order(kind=kind, side=side, counterparty=counterparty, entity=entity), values)
    if is_new and plan.versions:
        raise Conflict(f"There is already {plan.order} with {counterparty}. Revise that.", code="duplicate")
    order = _write(actor, plan)
    if evidence:
        EvidenceBinding.objects.get_or_create(
            document=evidence,
            business_object_id=order.id,
            kind=EvidenceBinding.Kind.SOURCE,
            superseded_at=None,
            defaults={"object_type": order._meta.label_lower, "is_primary": False},
        )
    return order


@transaction.atomic
def revise(*, actor: Actor, order: Order, values: Mapping[str, Any]) -> Order:
    """This very record, whatever the dates and markers say. Its number and parties stay."""
    order = _lock(actor, order)
    plan = prepare(actor, order, {**values, "number": order.number})
    plan.aim_at(order)
    plan.takes_over = True
    return _write(actor, plan)


def _write(actor: Actor, plan: Plan) -> Order:
    return plan.order if plan.order and is_repeat(actor, plan) else revising.write(actor, plan)


def prepare(actor: Actor, draft: Order, given: Mapping[str, Any]) -> Plan:
    """Checks and places, and writes nothing."""
    actor.require(Right.REVIEW)
    values = terms.of(given)
    _require_whole(draft, values)
    if draft.current_id is None:
        draft.entity = identity.our_company(draft.entity, draft.counterparty)
    products.fill_in(values, draft.counterparty)
    plan = revising.place(draft, Revision(values=values, received_at=timezone.now()))
    if plan.order and queries.apart(plan.order, terms.day(values["issued_on"])) > queries.SERIES_GAP:
        plan.aim_at(None)
    if plan.order and plan.versions and values["revision_marker"]:
        plan.takes_over = revising.latest(plan.with_mine) != plan.order.head.revision_no
    return plan


def is_repeat(actor: Actor, plan: Plan) -> bool:
    """An import neither undoes what was revised since its last, nor replaces a document that says the same."""
    if not (plan.order and plan.versions):
        return False
    head, values = plan.order.head, plan.revision.values
    if head.values == values or actor.type != ActorType.IMPORT:
        return head.values == values
    last = plan.order.revisions.filter(actor_type=actor.type).last()
    is_whole = head.item_id and head.values["lines"] and all(row["amount"] for row in head.values["lines"])
    return bool(last and last.values == values) or bool(is_whole and not terms.changes(head.values, values))


def _require_whole(draft: Order, values: terms.Values) -> None:
    lines, is_priced = values["lines"], any(row["amount"] or row["unit_price"] for row in values["lines"])
    faults = (
        (not squeeze(values["number"] or ""), "number", "Give its number."),
        (not 0 < len(lines) <= MOST_LINES, "lines", f"Give from 1 to {MOST_LINES:,} lines."),
        (
            not all(row["description"] or row["sku"] or row["buyer_sku"] for row in lines),
            "lines",
            "Give each line a description or a SKU.",
        ),
        (
            (is_priced or values["currency"]) and values["currency"] not in money.CURRENCIES,
            "currency",
            "Give the three-letter code of its currency.",
        ),
        (
            draft.is_receipt and not all(row["order_number"] or values["refers_to"] for row in lines),
            "refers_to",
            "Give the number of the order that the goods came for.",
        ),
        (
            draft.is_receipt and not all(row["quantity"] for row in lines),
            "lines",
            "Give each line's quantity.",
        ),
    )
    for is_wrong, name, fault in faults:
        if is_wrong:
            raise invalid(name, fault)


def _lock(actor: Actor, order: Order) -> Order:
    actor.require(Right.REVIEW)
    revising.lock(order)
    order = Order.objects.get(id=order.id)
    if order.state == State.WITHDRAWN:
        raise Conflict("Its document turned out to be something else.", code="withdrawn")
    return order


@transaction.atomic
def change(*, actor: Actor, order: Order, state: str | None = None, revision: int | None = None) -> Order:
    """Sets its state, or the revision that is current. Bills still match a closed order, but not a cancelled one."""
    order = _lock(actor, order)
    if state not in (None, *VERBS) or (order.is_receipt and state == State.CLOSED):
        raise Refused("It can be open, cancelled or, unless it is a goods receipt, closed.", code="invalid")
    if revision is not None:
        if revision not in (versions := queries.versions(order)):
            raise Refused("It has no such revision standing.", code="unknown_revision")
        audit.record(actor, "order.pinned", f"made revision {revision} current", about=order.id)
        revising.crown(order, versions[revision][0], pinned=revising.latest(versions) != revision)
    if state and state != order.state:
        order.state = state
        order.save(update_fields=["state"])
        audit.record(actor, f"order.{VERBS[state]}", f"{VERBS[state]} it", about=order.id)
        revising.announce(order)
    return order


@transaction.atomic
def on_party_merged(payload: Payload) -> None:
    """Two orders that now share a number stay two, and bills are matched to the nearer in date."""
    party, into = Party.objects.get(id=payload["party"]), identity.survivor(payload["party"])
    revising.lock(Order(counterparty=party), Order(counterparty=into))
    Order.objects.filter(entity=party).update(entity=into)
    for order in Order.objects.filter(counterparty=party).order_by("id"):
        order.counterparty = into
        order.series = revising.next_series(order)
        order.save()
        audit.record(WORKER, "order.party_merged", f"moved it from {party} to {into}", about=order.id)
        revising.announce(order)
