"""Who may work on bills, and who counts as the same person, for four-eyes and for limits."""

from uuid import UUID

from aradus.records.models import AuditEvent
from aradus.tenancy.actors import Actor, ActorType, Right
from aradus.tenancy.models import ApiToken
from settlement.models import Bill, Printing

ENTERING = ("item.received", "fields.decided", "task.resolved")
ASKING_TO_PAY = ("bill.prepayment_raised", "bill.settlement_set")


def require_bookkeeper(actor: Actor) -> None:
    """A reviewer or an approver."""
    if not actor.may(Right.APPROVE):
        actor.require(Right.REVIEW)


def behind(actor: Actor) -> UUID | None:
    return _person(actor.type, actor.id)


def who_entered(bill: Bill) -> set[UUID]:
    """Whoever typed, sent in or reviewed the current version or a note on it."""
    heads = [bill.head, *(each.head for each in bill.adjustments.filter(doc_class=Bill.Class.DEBIT_NOTE))]
    sources = Printing.objects.filter(
        revision__in=heads, materialization__in=[each.materialization_id for each in heads]
    )
    events = AuditEvent.objects.filter(business_object__in=sources.values("item"), action__in=ENTERING)
    events |= AuditEvent.objects.filter(business_object=bill.id, action__in=ASKING_TO_PAY)
    actors = {
        *events.values_list("actor_type", "actor_id"),
        *((each.actor_type, each.actor_id) for each in heads),
    }
    return {person for each in actors if (person := _person(*each))}


def _person(actor_type: str, actor_id: UUID | None) -> UUID | None:
    """A token acts for whoever made it, or anyone could be their own second pair of eyes."""
    if actor_type == ActorType.TOKEN and actor_id:
        token = ApiToken.objects.get(id=actor_id)
        return _person(token.actor_type, token.actor_id) or actor_id
    return actor_id
