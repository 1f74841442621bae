"""Which rules apply to a situation, and in what order they override each other."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import UUID

STANDING = ("In force", "Scheduled")


class Scope(NamedTuple):
    """From the broadest condition to the narrowest. In a rule, an empty one matches anything."""

    counterparty_role: str = ""
    counterparty_id: UUID | None = None
    document_type: str = ""
    layout: str = ""
    channel: str = ""
    field_path: str = ""

    def covers(self, situation: "Scope") -> bool:
        return all(not ours or ours == theirs for ours, theirs in zip(self, situation, strict=True))

    @property
    def narrowness(self) -> tuple[bool, ...]:
        return tuple(bool(condition) for condition in reversed(self))


class Rule(NamedTuple):
    scope: Scope
    version: int
    definition: dict[str, Any]
    effective_from: date | None = None
    effective_until: date | None = None
    made_by: str = ""
    made_at: datetime | None = None


def in_force(rules: Iterable[Rule], day: date) -> list[Rule]:
    """For each scope the latest version whose dates include the day, broadest scope first."""
    latest = {
        rule.scope: rule
        for rule in sorted(rules, key=lambda each: each.version)
        if (rule.effective_from or day) <= day <= (rule.effective_until or day)
    }
    return sorted(
        (rule for rule in latest.values() if rule.definition), key=lambda each: each.scope.narrowness
    )


def resolve(defaults: dict[str, Any], rules: Iterable[Rule], situation: Scope) -> dict[str, Any]:
    options = dict(defaults)
    for rule in rules:
        if rule.scope.covers(situation):
            options.update(rule.definition)
    return options


def states(versions: Iterable[Rule], day: date) -> dict[int, str]:
    """What each version amounts to on a day, by its number."""
    found: dict[int, str] = {}
    decided: set[Scope] = set()
    for rule in sorted(versions, key=lambda each: -each.version):
        if (rule.effective_until or day) < day:
            found[rule.version] = "Ended"
        elif rule.scope in decided:
            found[rule.version] = "Replaced"
        elif day < (rule.effective_from or day):
            found[rule.version] = "Scheduled"
        else:
            found[rule.version] = "In force" if rule.definition else "Withdrawal"
            decided.add(rule.scope)
    return found
