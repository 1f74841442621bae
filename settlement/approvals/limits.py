from decimal import Decimal

from django.db import transaction

from aradus import money
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.models import User
from identity.models import Party
from settlement.models import ApprovalLimit


@transaction.atomic
def set_limit(
    *,
    actor: Actor,
    user: User,
    amount: Decimal,
    currency: str,
    entity: Party | None = None,
    counterparty: Party | None = None,
) -> None:
    actor.require(Right.ADMINISTER)
    ApprovalLimit.objects.update_or_create(
        user=user, currency=currency, entity=entity, counterparty=counterparty, defaults={"amount": amount}
    )
    sentence = f"let {user.name} approve bills up to {money.display(amount, currency)}"
    sentence += (f" from {counterparty}" if counterparty else "") + (f" for {entity}" if entity else "")
    audit.record(actor, "limit.set", sentence)


@transaction.atomic
def remove_limit(*, actor: Actor, limit: ApprovalLimit) -> None:
    actor.require(Right.ADMINISTER)
    sentence = (
        f"removed the approval limit of {money.display(limit.amount, limit.currency)} of {limit.user.name}"
    )
    audit.record(actor, "limit.removed", sentence)
    limit.delete()
