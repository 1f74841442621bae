from collections.abc import Sequence
from typing import TypeVar

from aradus.records.models import BusinessObject, BusinessRecord

Record = TypeVar("Record", bound=BusinessRecord)


def insert(record: Record) -> Record:
    insert_many([record])
    return record


def insert_many(records: Sequence[Record]) -> None:
    """Saves new records of one model together with their business objects."""
    if not records:
        return
    model = type(records[0])
    BusinessObject.objects.bulk_create(
        BusinessObject(id=record.id, object_type=model._meta.label_lower) for record in records
    )
    model.objects.bulk_create(records)
