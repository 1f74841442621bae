"""The values that a rule's conditions can take."""

from collections.abc import Collection
from contextlib import suppress

from django.core.exceptions import ValidationError

from aradus.policies.conditions import Condition, Names
from identity import choosing
from identity.models import Party, PartyRole
from intake.models import Delivery
from pipeline.catalog import queries as catalog
from pipeline.learning.models import Layout


def field_titles(*kinds: str) -> Names:
    """The fields of every type, or those of some kinds."""
    titles: Names = {}
    for document_type in sorted(catalog.today().types.values(), key=lambda each: each.effect is None):
        for name, schema in document_type.properties.items():
            if not kinds or schema["x-kind"] in kinds:
                title = schema["title"]
                titles.setdefault(
                    name, f"{title} ({document_type.label})" if title in titles.values() else title
                )
    return titles


def _party_names(ids: Collection[str]) -> Names:
    with suppress(ValidationError):
        return {str(party.id): party.name for party in Party.objects.filter(id__in=ids)}
    return {}


def _layout_names(ids: Collection[str]) -> Names:
    with suppress(ValidationError):
        return {
            str(each.id): str(each)
            for each in Layout.objects.filter(id__in=ids).select_related("counterparty")
        }
    return {}


def _layouts_of(text: str) -> Names:
    found = Layout.objects.filter(counterparty__in=list(choosing.named(text))).select_related("counterparty")
    return {str(each.id): str(each) for each in found}


def _type_labels(_: Collection[str]) -> Names:
    return {name: each.label for name, each in catalog.today().types.items()}


CONDITIONS = (
    Condition(
        "counterparty_role",
        "Role",
        lambda _: {
            role.value: str(role.label) for role in (PartyRole.Role.SUPPLIER, PartyRole.Role.CUSTOMER)
        },
    ),
    Condition("counterparty_id", "Counterparty", _party_names, choosing.named),
    Condition("document_type", "Type", _type_labels),
    Condition("layout", "Layout", _layout_names, _layouts_of),
    Condition("channel", "Channel", lambda _: dict(Delivery.Channel.choices)),
    Condition("field_path", "Field", lambda _: field_titles()),
)
