"""The forms of the policy screens: where a rule applies, when, and which options it sets."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.safestring import SafeString

from aradus.console import searching
from aradus.policies.cascade import Scope
from aradus.policies.conditions import conditions
from aradus.policies.types import Options, PolicyType


class SearchSelect(forms.Select):
    """For a condition with too many values to list: a search box fills the list beside it."""

    def __init__(self, condition: str) -> None:
        super().__init__()
        self.condition = condition

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        condition = conditions[self.condition]
        self.choices = [("", "Any"), *condition.names([str(value)] if value else []).items()]
        select, url = (
            super().render(name, value, attrs, renderer),
            reverse("policy_search", args=[self.condition]),
        )
        return searching.beside(select, attrs["id"], url, condition.label)


class ScopeForm(forms.Form):
    def __init__(self, kind: PolicyType, data: QueryDict) -> None:
        super().__init__(data)
        for condition in conditions:
            given = data.get(condition.name, "")
            names = condition.names([given] if given else [])
            if not kind.is_scoped or (condition.name == "field_path" and not kind.by_field):
                names = {}
            self.fields[condition.name] = forms.ChoiceField(
                label=condition.label,
                choices=[("", "Any"), *names.items()],
                required=False,
                widget=SearchSelect(condition.name) if condition.search and kind.is_scoped else None,
            )

    def offered(self) -> list[forms.BoundField]:
        """The conditions that have something to choose from."""
        return [
            field
            for field in self
            if isinstance(field.field.widget, SearchSelect) or len(field.subwidgets) > 1
        ]

    @property
    def scope(self) -> Scope:
        party = self.cleaned_data["counterparty_id"]
        return Scope(**self.cleaned_data)._replace(counterparty_id=UUID(party) if party else None)


class DatesForm(forms.Form):
    effective_from = forms.DateField(
        label="First day", required=False, widget=forms.DateInput({"type": "date"})
    )
    effective_until = forms.DateField(
        label="Last day", required=False, widget=forms.DateInput({"type": "date"})
    )


def options_form(kind: PolicyType, values: Options) -> forms.Form:
    """Only for showing the inputs and taking their values. `set_rule` validates them."""
    form = kind.form(initial=values, prefix="option", use_required_attribute=False)
    for field in form.fields.values():
        # A tick beside the tick that says "set this" would be a riddle.
        if isinstance(field.widget, forms.CheckboxInput):
            field.widget = forms.Select(choices=[(True, "Yes"), (False, "No")])
        elif isinstance(field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
            field.widget = forms.CheckboxSelectMultiple({"class": "ticks"}, field.widget.choices)
    return form


def entered(kind: PolicyType, data: QueryDict) -> dict[str, Any]:
    return {
        field.name: field.field.widget.value_from_datadict(data, {}, field.html_name)
        for field in options_form(kind, {})
        if field.name in data.getlist("set")
    }
