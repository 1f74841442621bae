"""Changes to an organization's catalog. They apply to documents that arrive, or are read again, afterwards."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.db import transaction
from django.utils.text import slugify

from aradus import locks
from aradus.errors import Refused, invalid
from aradus.policies import operations as policies
from aradus.policies.cascade import Scope
from aradus.tenancy.actors import Actor, Right
from pipeline.catalog import queries
from pipeline.catalog.entries import CATALOG, Catalog, Entry, FieldEntry
from pipeline.catalog.forms import FieldForm, TypeForm
from pipeline.documents.types import document_types

MOST_TYPES = 200
MOST_FIELDS = 50
REVIEW_FORM_INPUTS = ("version", "seconds", "despite_checks", "csrfmiddlewaretoken")


@transaction.atomic
def save_type(*, actor: Actor, entered: Mapping[str, Any], name: str = "") -> str:
    """Adds an evidence type or, given its `name`, changes one that was added."""
    catalog, values = _locked(actor, name), _valid(TypeForm(entered))
    if name in document_types:
        raise Refused("A built-in type keeps its name and titles.", code="invalid")
    others = [each.label for each in catalog.types.values() if each.name != name]
    _require_unused("label", values["label"], others)
    if not name and len(catalog.types) >= MOST_TYPES:
        raise Refused(f"A catalog holds at most {MOST_TYPES} types.", code="too_many")
    entry = catalog.entry(name) if name else Entry(label="", is_on=True, titles=[], fields=[])
    sentence = f"{'changed' if name else 'added'} the document type {values['label']}"
    name = name or _key(values["label"], "type", catalog.types)
    _write(actor, name, entry | {"label": values["label"], "titles": values["titles"]}, sentence)
    return name


@transaction.atomic
def switch_type(*, actor: Actor, name: str, on: bool) -> None:
    entry = _locked(actor, name).entry(name)
    if name == "other":
        raise Refused("Whatever fits no other type is kept as this one, so it stays on.", code="invalid")
    _write(actor, name, entry | {"is_on": on}, f"turned {'on' if on else 'off'} the type {entry['label']}")


@transaction.atomic
def save_field(*, actor: Actor, type_name: str, entered: Mapping[str, Any], name: str = "") -> str:
    """Adds a field or, given its `name`, changes one that was added."""
    catalog, values = _locked(actor, type_name), _valid(FieldForm(entered))
    entry, properties = catalog.entry(type_name), catalog.types[type_name].properties
    fields = {each["name"]: each for each in entry["fields"]}
    if name and name not in fields:
        raise Refused("Only a field that was added can be changed.", code="invalid")
    if not name and len(fields) >= MOST_FIELDS:
        raise Refused(f"A type takes at most {MOST_FIELDS} added fields.", code="too_many")
    if name and values["kind"] != fields[name]["kind"]:
        raise invalid("kind", "Values are stored under this kind. Add another field instead.")
    _require_unused(
        "title", values["title"], [rule["title"] for key, rule in properties.items() if key != name]
    )
    sentence = f"{'changed' if name else 'added'} the field {values['title']} of {entry['label']}"
    taken = {*properties, *REVIEW_FORM_INPUTS, *queries.names_of_other_kinds(values["kind"])}
    name = name or _key(values["title"], "field", taken)
    fields[name] = FieldEntry(
        name=name,
        title=values["title"],
        kind=values["kind"],
        labels=values["labels"],
        unlabelled=values["unlabelled"] or "ask",
    )
    _write(actor, type_name, entry | {"fields": list(fields.values())}, sentence)
    return name


@transaction.atomic
def remove_field(*, actor: Actor, type_name: str, name: str) -> None:
    entry = _locked(actor, type_name).entry(type_name)
    for field in entry["fields"]:
        if field["name"] == name:
            kept = [each for each in entry["fields"] if each is not field]
            sentence = f"removed the field {field['title']} of {entry['label']}"
            _write(actor, type_name, entry | {"fields": kept}, sentence)


def _locked(actor: Actor, name: str) -> Catalog:
    actor.require(Right.ADMINISTER)
    locks.hold(CATALOG)
    catalog = queries.today()
    if name and name not in catalog.types:
        raise Refused("There is no such document type.", code="unknown_type")
    return catalog


def _valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        faults = {name: " ".join(map(str, errors)) for name, errors in form.errors.items()}
        raise Refused(" ".join(faults.values()), code="invalid", fields=faults)
    return form.cleaned_data


def _require_unused(field: str, title: str, others: list[str]) -> None:
    if title.casefold() in map(str.casefold, others):
        raise invalid(field, f"“{title}” is there already.")


def _key(title: str, otherwise: str, taken: Collection[str]) -> str:
    """The name in the API. It never changes, whatever the title becomes."""
    stem = slugify(title).replace("-", "_") or otherwise
    return next(key for key in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 3))) if key not in taken)


def _write(actor: Actor, name: str, entry: Entry, sentence: str) -> None:
    scope = Scope(document_type=name)
    policies.set_rule(
        actor=actor, policy_type=CATALOG, definition=dict(entry), scope=scope, sentence=sentence
    )
