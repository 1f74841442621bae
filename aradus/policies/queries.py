import sys
from uuid import UUID

from django.db.models import Max, Q
from django.utils import timezone

from aradus.policies import cascade
from aradus.policies.cascade import Rule, Scope
from aradus.policies.models import Policy, PolicySnapshot
from aradus.policies.types import Options, policy_types


class Policies:
    """Reads options as they stood at a snapshot, with one query for each counterparty for all the form-made types."""

    def __init__(self, snapshot: PolicySnapshot) -> None:
        self.snapshot = snapshot
        self._rules: dict[tuple[str, UUID | None], list[Rule]] = {}

    def defaults(self, policy_type: str) -> Options:
        # An option newer than the snapshot takes today's default.
        return policy_types[policy_type].defaults | self.snapshot.defaults.get(policy_type, {})

    def options(self, policy_type: str, situation: Scope, *, inherited: bool = False) -> Options:
        rules = self.applying(policy_type, situation, inherited=inherited)
        return policy_types[policy_type].typed(cascade.resolve(self.defaults(policy_type), rules, situation))

    def applying(self, policy_type: str, situation: Scope, *, inherited: bool = False) -> list[Rule]:
        """Broadest first. What is `inherited` leaves out the rule for this very scope."""
        return [
            rule
            for rule in self.rules(policy_type, situation.counterparty_id)
            if rule.scope.covers(situation) and not (inherited and rule.scope == situation)
        ]

    def rules(self, policy_type: str, counterparty_id: UUID | None) -> list[Rule]:
        if not self.snapshot.version:
            return []
        if (policy_type, counterparty_id) not in self._rules:
            small = [each.name for each in policy_types if not each.page]
            self._load(small if policy_type in small else [policy_type], counterparty_id)
        return self._rules[policy_type, counterparty_id]

    def _load(self, names: list[str], counterparty_id: UUID | None) -> None:
        rows = Policy.objects.filter(
            Q(counterparty=None) | Q(counterparty=counterparty_id),
            policy_type__in=names,
            version__lte=self.snapshot.version,
        )
        for name in names:
            versions = (as_rule(row) for row in rows if row.policy_type == name)
            self._rules[name, counterparty_id] = cascade.in_force(versions, self.snapshot.day)


def today() -> Policies:
    """For what happens outside a run, and so under no snapshot."""
    return Policies(PolicySnapshot(version=sys.maxsize, day=timezone.localdate(), defaults={}))


def latest_version() -> int:
    return Policy.objects.aggregate(latest=Max("version"))["latest"] or 0


def versions(policy_type: str, scope: Scope | None = None) -> list[Rule]:
    """Newest first."""
    rows = Policy.objects.filter(policy_type=policy_type, **(scope._asdict() if scope else {}))
    return [as_rule(row) for row in rows.order_by("-version")]


def as_rule(policy: Policy) -> Rule:
    scope = Scope(*(getattr(policy, name) for name in Scope._fields))
    dates = policy.effective_from, policy.effective_until
    return Rule(scope, policy.version, policy.definition, *dates, policy.actor_name, policy.created_at)
