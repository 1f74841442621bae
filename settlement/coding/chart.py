"""Keeping the codes and the rules that give them."""

from decimal import Decimal
from typing import Any

from django.db import transaction

from aradus import locks
from aradus.errors import Conflict, Refused, invalid
from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity.models import Party
from settlement.coding import entry, queries
from settlement.coding.models import Code, CodingRule
from settlement.coding.proposing import KINDS

LOCK = "codes"


@transaction.atomic
def save_code(*, actor: Actor, row: Code | None = None, **values: Any) -> Code:
    """Bills point at a code, so its kind and company never change."""
    actor.require(Right.ADMINISTER)
    locks.hold(LOCK)
    code = row or Code(kind=values["kind"], entity=values.get("entity"))
    for name in values.keys() & {"code", "name", "rate", "is_active"}:
        setattr(code, name, values[name])
    code.code, code.name = " ".join(code.code.split()), " ".join(code.name.split())
    check_rate(code.kind, code.rate)
    same = Code.objects.filter(kind=code.kind, entity=code.entity_id, code__iexact=code.code).exclude(
        id=code.id
    )
    if same.exists():
        raise Conflict(
            f"{code.code} is there already.", code="duplicate_code", fields={"code": "It is taken."}
        )
    code.save()
    audit.record(
        actor, "code.saved", f"{'changed' if row else 'added'} the {code.get_kind_display().lower()} {code}"
    )
    return code


def check_rate(kind: str, rate: Decimal | None) -> None:
    if rate is not None and (kind != Code.Kind.TAX_CODE or not 0 <= rate <= 100):
        raise invalid("rate", "Only a tax code has a rate, from 0 to 100 percent.")


@transaction.atomic
def save_rule(
    *, actor: Actor, row: CodingRule | None = None, entity: Party | None, **values: Any
) -> CodingRule:
    """Codes are given as text."""
    actor.require(Right.ADMINISTER)
    chart = entry.Chart(queries.codes_of(entity.id if entity else None))
    codes = {kind: chart.find(kind, values.pop(kind)) for kind in KINDS}
    if not any(codes.values()):
        raise Refused("Give at least one code for the rule to set.", code="invalid")
    rule = row or CodingRule()
    for name, value in {"entity": entity, **values, **codes}.items():
        setattr(rule, name, value)
    rule.save()
    audit.record(
        actor,
        "coding_rule.saved",
        f"{'changed' if row else 'added'} the coding rule {rule}",
        about=rule.counterparty_id,
    )
    return rule


@transaction.atomic
def delete_rule(*, actor: Actor, rule: CodingRule) -> None:
    actor.require(Right.ADMINISTER)
    audit.record(actor, "coding_rule.deleted", f"deleted the coding rule {rule}", about=rule.counterparty_id)
    rule.delete()


@transaction.atomic
def on_party_merged(payload: Payload) -> None:
    party, into = payload["party"], payload["into"]
    locks.hold(LOCK)
    CodingRule.objects.filter(counterparty=party).update(counterparty=into)
    CodingRule.objects.filter(entity=party).update(entity=into)
    taken = {(each.kind, each.code.lower()) for each in Code.objects.filter(entity=into)}
    free = [
        each.id for each in Code.objects.filter(entity=party) if (each.kind, each.code.lower()) not in taken
    ]
    Code.objects.filter(id__in=free).update(entity=into)
