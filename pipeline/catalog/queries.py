import re
from functools import lru_cache
from uuid import UUID

from aradus.policies import queries as policies
from aradus.policies.models import Policy, PolicySnapshot
from pipeline.catalog.entries import CATALOG, Catalog
from pipeline.documents.models import Document
from pipeline.documents.types import DocumentType, document_types
from pipeline.reading.schemas import Schema
from pipeline.runs.models import Run


def today() -> Catalog:
    return Catalog(policies.today().rules(CATALOG, None))


def of(run: Run) -> Catalog:
    return _at(run.policy_snapshot_id)


def type_of(run: Run, document: Document) -> DocumentType:
    return of(run).types[document.document_type]


@lru_cache(maxsize=512)
def _at(snapshot_id: UUID) -> Catalog:
    """A snapshot never changes, and only its own organization's runs hold its id."""
    return Catalog(policies.Policies(PolicySnapshot.objects.get(id=snapshot_id)).rules(CATALOG, None))


def schema(schema_id: str) -> Schema | None:
    """The schema of a changed type, as of any version of it."""
    if not (parts := re.fullmatch(r"([a-z0-9_]+)\.([0-9]{1,9})", schema_id)):
        return None
    rows = Policy.objects.filter(policy_type=CATALOG, document_type=parts[1], version=parts[2])
    return Catalog(map(policies.as_rule, rows)).schema(parts[1]) if rows else None


def names_of_other_kinds(kind: str) -> set[str]:
    """A name must keep one kind, for good: decided values follow it from one reading and type to the next."""
    built_in = (pair for each in document_types for pair in each.properties.items())
    entries = Policy.objects.filter(policy_type=CATALOG).values_list("definition", flat=True)
    added = (field for entry in entries for field in entry["fields"])
    return {name for name, rule in built_in if rule["x-kind"] != kind} | {
        field["name"] for field in added if field["kind"] != kind
    }
