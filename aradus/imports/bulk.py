"""Writing a whole file's rows. Building a model instance for each would take most of an import's time."""

import json
from collections import defaultdict
from typing import Any
from uuid import UUID

from uuid_utils.compat import uuid7

from aradus.records import bulk
from aradus.records.bulk import Model, Values
from aradus.records.models import AuditEvent, BusinessObject, BusinessRecord
from aradus.tenancy.actors import Actor


class Writes:
    """Collects rows by their columns' names. `save` writes the models in the order given here."""

    def __init__(self, actor: Actor, *models: Model) -> None:
        self._signature = actor.signature
        in_order: list[Model] = [BusinessObject, *models, AuditEvent]
        self._new: dict[Model, dict[UUID, Values]] = {each: {} for each in in_order}
        self._changes: dict[tuple[Model, str], dict[UUID, Any]] = defaultdict(dict)
        self.count = 0
        """Rises with every write, which tells a caller whether a row changed anything."""

    def add(self, model: Model, **values: Any) -> UUID:
        row_id = uuid7()
        self._new[model][row_id] = values
        if issubclass(model, BusinessRecord):
            self._new[BusinessObject][row_id] = {"object_type": model._meta.label_lower}
        self.count += 1
        return row_id

    def change(self, model: Model, row_id: UUID, **values: Any) -> None:
        for name, value in values.items():
            self._changes[model, name][row_id] = value
            self.count += 1

    def audit(self, about: UUID, action: str, sentence: str, **states: Any) -> None:
        self.add(AuditEvent, business_object_id=about, action=action, sentence=sentence, **states)

    def save(self) -> None:
        for model, rows in self._new.items():
            fields = [each for each in model._meta.concrete_fields if not each.has_db_default()]
            usual = {each.attname: each.get_default() for each in fields}
            usual.update((name, value) for name, value in self._signature.items() if name in usual)
            usual = json.loads(json.dumps(usual, default=str))  # Spells its ids once, not for each row.
            bulk.insert(model, [{**usual, **values, "id": row_id} for row_id, values in rows.items()])
        for (model, name), changes in self._changes.items():
            bulk.update(model, name, changes)
