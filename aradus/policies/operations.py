from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone

from aradus import locks
from aradus.digests import digest
from aradus.errors import Refused
from aradus.policies import queries
from aradus.policies.cascade import Scope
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
    # Versions must commit in order, or a snapshot could later gain a rule that its run never saw.
    locks.hold("policy versions")
    policy = Policy.objects.create(
        policy_type=policy_type,
        definition=definition,
        version=queries.latest_version() + 1,
        effective_from=effective_from,
        effective_until=effective_until,
        **scope._asdict(),
        **actor.signature,
    )
    sentence = sentence or f"{'set' if definition else 'withdrew'} a rule for {kind.label.lower()}"
    audit.record(actor, f"policy.{policy_type}", sentence, about=scope.counterparty_id, after=str(policy.id))
    return policy


def _require_fit(kind: PolicyType, definition: dict[str, Any], scope: Scope) -> None:
    if unknown := sorted(definition.keys() - kind.defaults.keys()):
        raise Refused(f"{kind.label} has no option {unknown[0]}.", code="invalid")
    if scope.field_path and (unread := sorted(definition.keys() - set(kind.by_field))):
        label = kind.form.base_fields[unread[0]].label
        raise Refused(f"“{label}” cannot be set for a single field.", code="invalid")


def take_snapshot() -> PolicySnapshot:
    defaults = {each.name: each.defaults for each in policy_types}
    snapshot, _ = PolicySnapshot.objects.get_or_create(
        version=queries.latest_version(),
        day=timezone.localdate(),
        defaults_digest=digest(defaults),
        defaults={"defaults": defaults},
    )
    return snapshot
