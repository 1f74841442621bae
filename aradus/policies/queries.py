from typing import Any
from uuid import UUID

from django.db.models import Q

from aradus.policies import cascade
from aradus.policies.cascade import Rule, Scope
from aradus.policies.models import Policy, PolicySnapshot
from aradus.policies.types import policy_types


class Policies:
    """Reads options as they stood at a snapshot, with one query for each policy type and counterparty."""

    def __init__(self, snapshot: PolicySnapshot) -> None:
        self.snapshot = snapshot
        self._rules: dict[tuple[str, UUID | None], list[Rule]] = {}

    def options(self, policy_type: str, situation: Scope) -> dict[str, Any]:
        # An option newer than the snapshot takes today's default.
        defaults = policy_types[policy_type].defaults | self.snapshot.defaults.get(policy_type, {})
        return cascade.resolve(defaults, self.rules(policy_type, situation.counterparty_id), situation)

    def rules(self, policy_type: str, counterparty_id: UUID | None) -> list[Rule]:
        if not self.snapshot.version:
            return []
        key = (policy_type, counterparty_id)
        if key not in self._rules:
            rows = Policy.objects.filter(
                Q(counterparty=None) | Q(counterparty=counterparty_id),
                policy_type=policy_type,
                version__lte=self.snapshot.version,
            )
            self._rules[key] = cascade.in_force(map(as_rule, rows), self.snapshot.day)
        return self._rules[key]


def as_rule(policy: Policy) -> Rule:
    scope = Scope(*(getattr(policy, name) for name in Scope._fields))
    return Rule(scope, policy.version, policy.definition, policy.effective_from, policy.effective_until)
