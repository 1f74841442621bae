from datetime import date
from typing import Any

from django import forms
from django.utils import timezone

from aradus.policies.types import PolicyType
from identity.models import Party
from identity.resolution import Sender, Setting
from pipeline.runs.case import Case


class MatchingForm(forms.Form):
    strategies = forms.ChoiceField(
        label="Match with no question by",
        initial="identifier alias name",
        choices=[
            ("identifier alias name", "Tax id or code, then alias, then exact name"),
            ("alias identifier name", "Alias, then tax id or code, then exact name"),
            ("identifier alias", "Tax id or code, then alias"),
            ("identifier", "Tax id or code only"),
        ],
        help_text="What is left out still proposes. A rule for one counterparty governs its products.",
    )
    create_suppliers = forms.ChoiceField(
        label="Add an unknown supplier with no question",
        initial="never",
        choices=[("never", "Never"), ("with_tax_id", "If it prints a tax id"), ("always", "Always")],
        help_text="A name that resembles a known party's is still a question.",
    )
    match_products = forms.BooleanField(label="Match invoice lines to products", initial=True, required=False)


MATCHING = PolicyType(
    "matching", "Matching", MatchingForm, about="How names on a document are matched to parties and products."
)


def options(case: Case, counterparty: Party | None = None) -> dict[str, Any]:
    """Finding the counterparty must not depend on who an earlier pass took it to be."""
    if counterparty:
        return case.policy(MATCHING.name, counterparty_id=counterparty.id)
    return case.policy(MATCHING.name, counterparty_id=None, counterparty_role="")


def setting(case: Case, counterparty: Party | None = None, sender: Sender | None = None) -> Setting:
    dates = (name for name, schema in case.type.properties.items() if schema["x-kind"] == "date")
    issued = case.values.get(next(dates, ""))
    day = date.fromisoformat(issued) if issued else timezone.localdate(case.item.created_at)
    return Setting(day, counterparty, sender, tuple(options(case, counterparty)["strategies"].split()))
