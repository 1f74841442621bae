"""The built-in types with an organization's changes laid over them.

A type's changes are one policy rule, so a run's snapshot pins the catalog that its document was read by.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypedDict

from aradus.policies.cascade import Rule
from pipeline.documents.types import DocumentType, document_types
from pipeline.reading import added, schemas
from pipeline.reading.results import AddedField, Additions

CATALOG = "catalog"


class FieldEntry(TypedDict):
    name: str
    title: str
    kind: str
    labels: list[str]
    unlabelled: str


class Entry(TypedDict):
    label: str
    is_on: bool
    titles: list[str]
    fields: list[FieldEntry]


class Catalog:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = {rule.scope.document_type: rule for rule in rules}

    def entry(self, name: str) -> Entry:
        stored: Any = self._rules[name].definition if name in self._rules else None
        return stored or Entry(label=document_types[name].label, is_on=True, titles=[], fields=[])

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {name: self.entry(name) for name in (*(each.name for each in document_types), *self._rules)}

    @cached_property
    def types(self) -> dict[str, DocumentType]:
        return {name: self._type(name, entry) for name, entry in self._entries.items()}

    @property
    def labels(self) -> dict[str, str]:
        """Of the types that are turned on."""
        return {name: entry["label"] for name, entry in self._entries.items() if entry["is_on"]}

    def _type(self, name: str, entry: Entry) -> DocumentType:
        is_added = name not in document_types
        base = replace(document_types["other"], name=name) if is_added else document_types[name]
        properties = base.properties | {
            each["name"]: added.schema_of(_field(each)) for each in entry["fields"]
        }
        offered = [each for each, other in self._entries.items() if other["is_on"] or each == name]
        properties["document_type"] = properties["document_type"] | {"enum": offered}
        own_id = f"{name}.{self._rules[name].version}" if is_added or entry["fields"] else ""
        return replace(base, label=entry["label"], own_properties=properties, own_schema_id=own_id)

    @cached_property
    def additions(self) -> Additions:
        entries = self._entries.items()
        return Additions(
            fields={name: tuple(map(_field, each["fields"])) for name, each in entries if each["fields"]},
            titles={
                name: tuple(each["titles"]) for name, each in entries if each["titles"] and each["is_on"]
            },
            turned_off={name: each["label"] for name, each in entries if not each["is_on"]},
        )

    def schema(self, name: str) -> schemas.Schema:
        described = self.types[name]
        properties = described.properties | {
            "document_type": described.properties["document_type"] | {"enum": [name]}
        }
        return schemas.load(schemas.schema_id_for(name)) | {
            "title": described.schema_id,
            "description": f"{described.label}, with the fields that this organization added.",
            "required": list(properties),
            "properties": properties,
        }


def _field(entry: FieldEntry) -> AddedField:
    return AddedField(
        entry["name"], entry["title"], entry["kind"], tuple(entry["labels"]), entry["unlabelled"] == "absent"
    )
