"""Choosing a party in a form. Past a few hundred, a list is slow to draw and to use, so it is searched."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.safestring import SafeString

from aradus.console import searching
from identity import queries
from identity.models import Party

LISTED, FOUND, BLANK = 200, 20, "---------"


class PartySelect(forms.Select):
    choices: Any

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if not self.choices.queryset.order_by()[LISTED:].exists():
            return super().render(name, value, attrs, renderer)
        chosen = queries.by_id(value)
        short = forms.Select(self.attrs, [("", BLANK), *([(chosen.id, chosen.name)] if chosen else [])])
        select = short.render(name, value, attrs, renderer)
        return searching.beside(select, attrs["id"], reverse("admin:find_party"), "party")


class PartyChoice(forms.ModelChoiceField[Party]):
    widget = PartySelect

    def __init__(self, **options: Any) -> None:
        super().__init__(queries.parties().order_by("name"), **options)


def find(request: HttpRequest) -> HttpResponse:
    return searching.options(request, named, blank=BLANK)


def named(text: str) -> dict[str, str]:
    """By id, each with a tax id, which tells namesakes apart."""
    found = queries.search(text).prefetch_related("identifiers")[:FOUND]
    return {str(party.id): ", ".join([party.name, *party.tax_ids[:1]]) for party in found}
