from dataclasses import dataclass
from typing import Any

from django import forms

from aradus.registry import Registry


@dataclass(frozen=True)
class PolicyType:
    name: str
    label: str
    form: type[forms.Form]
    """One field for each option. A field's `initial` is the platform's default."""

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: field.initial for name, field in self.form.base_fields.items()}


policy_types = Registry[PolicyType]()
