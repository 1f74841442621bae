from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from aradus.templatetags.console import words
from aradus.tenancy import members
from aradus.tenancy.actors import Right
from pipeline.catalog import queries as catalog
from pipeline.tasks.kinds import task_kinds
from pipeline.tasks.models import Task

AGES = {"1": "Over a day old", "3": "Over 3 days old", "7": "Over a week old", "30": "Over a month old"}
NOBODY = "nobody"


def people() -> list[tuple[str, str]]:
    return [(str(member.user_id), member.user.name) for member in members.with_right(Right.REVIEW)]


class FilterForm(forms.Form):
    party = forms.CharField(
        required=False, widget=forms.SearchInput({"placeholder": "Supplier", "aria-label": "Supplier"})
    )
    type = forms.ChoiceField(required=False)
    reason = forms.ChoiceField(required=False)
    assignee = forms.ChoiceField(required=False)
    age = forms.ChoiceField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.people, self.catalog = people(), catalog.today()
        for name, choices in {
            "type": [(name, each.label) for name, each in self.catalog.types.items()],
            "reason": [(each.name, each.label or words(each.name)) for each in task_kinds],
            "assignee": [(NOBODY, "Nobody"), *self.people],
            "age": list(AGES.items()),
        }.items():
            self.fields[name].choices = [("", f"Any {name}"), *choices]  # type: ignore[attr-defined]
            self.fields[name].widget.attrs["aria-label"] = name.capitalize()
        self.full_clean()

    def condition(self) -> Q:
        """A value that is not valid, as in an old bookmark, narrows nothing and shows as "Any"."""
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        lookups = {"party": "counterparty_name__icontains", "type": "document_type"}
        condition = Q(**{lookup: chosen[name] for name, lookup in lookups.items() if name in chosen})
        if "reason" in chosen:
            condition &= Q(
                id__in=Task.objects.filter(status=Task.Status.OPEN, kind=chosen["reason"]).values("item")
            )
        if "assignee" in chosen:
            condition &= Q(assignee=None if chosen["assignee"] == NOBODY else chosen["assignee"])
        if "age" in chosen:
            condition &= Q(created_at__lt=timezone.now() - timedelta(days=int(chosen["age"])))
        return condition


class ItemIdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        return [forms.UUIDField().clean(each) for each in value or []]


class TriageForm(forms.Form):
    item = ItemIdsField(error_messages={"required": "Select at least one row first."})
    until = forms.DateField(required=False)
    to = forms.UUIDField(required=False)
