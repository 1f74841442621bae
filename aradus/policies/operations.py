from datetime import date
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from aradus import locks
from aradus.digests import digest
from aradus.errors import Refused
from aradus.policies import cascade, queries
from aradus.policies.cascade import Rule, Scope
from aradus.policies.models import Policy, PolicySnapshot
from aradus.policies.types import PolicyType, policy_types
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right


@transaction.atomic
def set_rule(
    *,
    actor: Actor,
    policy_type: str,
    definition: dict[str, Any],
    scope: Scope = Scope(),  # noqa: B008
    effective_from: date | None = None,
    effective_until: date | None = None,
    sentence: str = "",
) -> Policy:
    actor.require(Right.ADMINISTER)
    kind = policy_types[policy_type]
    if effective_from and effective_until and effective_until < effective_from:
        raise Refused("The last day is before the first.", code="invalid")
    if definition and not kind.page:
        _require_fit(kind, definition, scope)
        definition = kind.cleaned(definition, queries.today().options(policy_type, scope, inherited=True))
    sentence = sentence or f"{'set' if definition else 'withdrew'} a rule for {kind.label.lower()}"
    return _append(actor, kind, Rule(scope, 0, definition, effective_from, effective_until), sentence)


def _append(actor: Actor, kind: PolicyType, rule: Rule, sentence: str) -> Policy:
    # Versions must commit in order, or a snapshot could later gain a rule that its run never saw.
    locks.hold("policy versions")
    policy = Policy.objects.create(
        policy_type=kind.name,
        definition=rule.definition,
        version=queries.latest_version() + 1,
        effective_from=rule.effective_from,
        effective_until=rule.effective_until,
        **rule.scope._asdict(),
        **actor.signature,
    )
    audit.record(
        actor, f"policy.{kind.name}", sentence, about=rule.scope.counterparty_id, after=str(policy.id)
    )
    return policy


def _require_fit(kind: PolicyType, definition: dict[str, Any], scope: Scope) -> None:
    if unknown := sorted(definition.keys() - kind.defaults.keys()):
        raise Refused(f"{kind.label} has no option {unknown[0]}.", code="invalid")
    if any(scope) and not kind.is_scoped:
        raise Refused(f"{kind.label} is set for the whole organization.", code="invalid")
    if scope.field_path and (unread := sorted(definition.keys() - set(kind.by_field))):
        label = kind.form.base_fields[unread[0]].label
        raise Refused(f"“{label}” cannot be set for a single field.", code="invalid")


@transaction.atomic
def hand_on(*, actor: Actor, party_id: UUID, into: UUID) -> None:
    """A merged party's survivor takes over each option that it does not set, so no safeguard lapses unseen."""
    locks.hold("policy versions")
    day = timezone.localdate()
    for kind in (each for each in policy_types if not each.page):
        rows = Policy.objects.filter(policy_type=kind.name, counterparty__in=[party_id, into])
        versions = [queries.as_rule(row) for row in rows.order_by("version")]
        states = cascade.states(versions, day)
        own = {rule.scope: rule.definition for rule in cascade.in_force(versions, day)}
        for rule in versions:
            scope = rule.scope._replace(counterparty_id=into)
            merged = rule.definition | own.get(scope, {})
            if rule.scope != scope and states[rule.version] in cascade.STANDING and merged != own.get(scope):
                # Where both have a rule, the survivor's own options must not come to an end with the other's.
                days = (None, None) if scope in own else (rule.effective_from, rule.effective_until)
                _append(
                    actor,
                    kind,
                    Rule(scope, 0, merged, *days),
                    f"took over a merged party's rule for {kind.label.lower()}",
                )


def take_snapshot() -> PolicySnapshot:
    defaults = {each.name: each.defaults for each in policy_types}
    snapshot, _ = PolicySnapshot.objects.get_or_create(
        version=queries.latest_version(),
        day=timezone.localdate(),
        defaults_digest=digest(defaults),
        defaults={"defaults": defaults},
    )
    return snapshot
