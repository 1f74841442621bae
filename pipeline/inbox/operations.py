from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from pipeline.inbox.models import WorkItem


def lock(item_id: UUID | str) -> WorkItem:
    # Locked apart from the join: after a wait, PostgreSQL would recheck the join against the old related rows.
    list(WorkItem.objects.select_for_update(no_key=True).filter(id=item_id).values_list("id"))
    related = ("delivery__artifact", "document", "run__policy_snapshot")
    return WorkItem.objects.select_related(*related).get(id=item_id)


def update(item: WorkItem, **values: Any) -> None:
    for name, value in values.items():
        setattr(item, name, value)
    item.save(update_fields=list(values))


@transaction.atomic
def set_archived(*, actor: Actor, item: WorkItem, archived: bool) -> None:
    actor.require(Right.REVIEW)
    update(item, archived_at=timezone.now() if archived else None)
    action, sentence = ("archived", "archived it") if archived else ("unarchived", "put it back in the inbox")
    audit.record(actor, f"item.{action}", sentence, about=item.id)
