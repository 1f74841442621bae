"""Rules and options in words: what each says, whether it is in force, and which one decides."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.urls import reverse
from django.utils.choices import flatten_choices

from aradus.policies import cascade, conditions
from aradus.policies.cascade import Rule, Scope
from aradus.policies.queries import Policies
from aradus.policies.types import PolicyType
from aradus.templatetags.console import words


class Option:
    def __init__(self, name: str, field: forms.Field) -> None:
        self.name, self.field = name, field
        self.label = str(field.label or words(name))

    @cached_property
    def _choices(self) -> dict[str, str]:
        choices: list[tuple[Any, Any]] = list(flatten_choices(getattr(self.field, "choices", ())))
        return {str(value): str(label) for value, label in choices}

    def text(self, value: Any) -> str:
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, list):
            return ", ".join(map(self.text, value)) or "None"
        if value in (None, ""):
            return self._choices.get("", "Not set")
        return self._choices.get(str(value), "No longer available") if self._choices else str(value)


class Said(NamedTuple):
    """A rule in words."""

    rule: Rule
    where: str
    options: dict[str, str]
    url: str
    state: str


class Verdict(NamedTuple):
    """An option's value in a situation. With no `rules`, it is the default."""

    option: Option
    text: str
    rules: list[Said]
    """Those that set it, the deciding one first."""

    @property
    def overruled(self) -> list[tuple[Said, str]]:
        return [(each, each.options[self.option.label]) for each in self.rules[1:]]


class Wording:
    def __init__(self, kind: PolicyType) -> None:
        self.kind = kind
        self.options = {name: Option(name, field) for name, field in kind.form().fields.items()}

    def said(self, versions: Sequence[Rule], day: date) -> list[Said]:
        """`versions` must hold every later version of each of its scopes."""
        places = conditions.described(rule.scope for rule in versions)
        states = cascade.states(versions, day)
        return [
            Said(
                rule,
                places[rule.scope],
                {
                    option.label: option.text(rule.definition[name])
                    for name, option in self.options.items()
                    if name in rule.definition
                },
                rule_url(self.kind, rule.scope),
                states[rule.version],
            )
            for rule in versions
        ]

    def verdicts(self, policies: Policies, situation: Scope, *, inherited: bool = False) -> list[Verdict]:
        applying = policies.applying(self.kind.name, situation, inherited=inherited)
        said = self.said(applying[::-1], policies.snapshot.day)
        values = policies.options(self.kind.name, situation, inherited=inherited)
        return [
            Verdict(
                option, option.text(values[name]), [each for each in said if name in each.rule.definition]
            )
            for name, option in self.options.items()
        ]


def rule_url(kind: PolicyType, scope: Scope) -> str:
    query = urlencode({name: value for name, value in scope._asdict().items() if value})
    return f"{reverse('policy_rule', args=[kind.name])}?{query}".rstrip("?")
