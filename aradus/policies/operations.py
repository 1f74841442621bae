from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from aradus import locks
from aradus.digests import digest
from aradus.errors import Refused
from aradus.policies.cascade import Scope
from aradus.policies.models import Policy, PolicySnapshot
from aradus.policies.types import policy_types
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right


def _latest_version() -> int:
    return Policy.objects.aggregate(latest=Max("version"))["latest"] or 0


@transaction.atomic
def set_rule(
    *,
    actor: Actor,
    policy_type: str,
    definition: dict[str, Any],
    scope: Scope = Scope(),  # noqa: B008
    effective_from: date | None = None,
    effective_until: date | None = None,
) -> Policy:
    actor.require(Right.ADMINISTER)
    kind = policy_types[policy_type]
    if unknown := sorted(definition.keys() - kind.defaults.keys()):
        raise Refused(f"{kind.label} has no option {unknown[0]}.", code="invalid")
    # Versions must commit in order, or a snapshot could later gain a rule that its run never saw.
    locks.hold("policy versions")
    policy = Policy.objects.create(
        policy_type=policy_type,
        definition=definition,
        version=_latest_version() + 1,
        effective_from=effective_from,
        effective_until=effective_until,
        **scope._asdict(),
        **actor.signature,
    )
    sentence = f"{'set' if definition else 'withdrew'} a rule for {kind.label.lower()}"
    audit.record(actor, "policy.set", sentence, about=scope.counterparty_id, after=str(policy.id))
    return policy


def take_snapshot() -> PolicySnapshot:
    defaults = {each.name: each.defaults for each in policy_types}
    snapshot, _ = PolicySnapshot.objects.get_or_create(
        version=_latest_version(),
        day=timezone.localdate(),
        defaults_digest=digest(defaults),
        defaults={"defaults": defaults},
    )
    return snapshot
