"""The only way in which a document ever leaves Aradus."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from aradus import locks
from aradus.errors import Conflict
from aradus.outbox.events import Payload
from aradus.policies import queries as policies
from aradus.policies.cascade import Scope
from aradus.records import audit
from aradus.records.models import BusinessObject
from aradus.registry import Registry
from aradus.tenancy.actors import POLICY, Actor, Right
from aradus.tenancy.context import current_organization_id
from aradus.tenancy.models import Organization
from intake import erasing, files
from intake.models import Discard
from intake.operations import printable
from pipeline.channels.models import Attachment
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.inbox.triage import TRASH_KEEPS
from pipeline.model_calls.models import ModelCall
from pipeline.retention import holds, policy, routine
from pipeline.retention.models import Tombstone
from pipeline.runs.case import Case
from pipeline.tasks.models import Task
from pipeline.upkeep import trail

DUE = "retention.due"


@dataclass(frozen=True)
class PurgeRule:
    """How a kind of record takes the loss of its documents."""

    name: str
    """Its model's label."""
    is_open: Callable[[Any], bool] = lambda record: False
    """While it is, its documents stay."""
    prepare: Callable[[Any], None] = lambda record: None
    """Has it hold by itself whatever it derives from them."""


purge_rules = Registry[PurgeRule]()


@transaction.atomic
def purge(*, actor: Actor, item_id: UUID, reason: str = "") -> Tombstone:
    """A `reason` spares a document in the trash its wait, and nothing else. Then call `erasing.erase`."""
    actor.require(Right.ADMINISTER)
    locks.hold(files.PURGING)
    if not WorkItem.objects.filter(id=item_id, delivery__isnull=False).exists():
        raise Conflict("There is no such document.", code="purged")
    item = inbox.lock(item_id)
    assert item.delivery is not None
    if obstacle := kept_because(item, at_once=bool(reason)):
        raise Conflict(obstacle, code="kept")
    for rule, record in _kept_records(item):
        rule.prepare(record)
    return remove(actor, item, reason)


def remove(actor: Actor, item: WorkItem, reason: str) -> Tombstone:
    """The caller holds the purging lock, and has found that nothing keeps the document."""
    assert item.delivery is not None
    tombstone = Tombstone.objects.create(
        id=item.id,
        reason=printable(reason) or "the retention policy",
        document_type=item.document_type,
        content_hash=item.delivery.artifact.content_hash,
        received_at=item.created_at,
        records=sorted(holds.bound_to(item)),
        **actor.signature,
    )
    # A message's log names only the first document of a file.
    if sibling := item.delivery.items.exclude(id=item.id).order_by("id").first():
        Attachment.objects.filter(item=item).update(item=sibling)
    with connection.cursor() as cursor:
        cursor.execute("SELECT purge_document(%s)", [item.id])
    for about in (item.id, *tombstone.records):
        audit.record(actor, "item.purged", f"purged a document: {tombstone.reason}", about=about)
    return tombstone


def kept_because(item: WorkItem, *, at_once: bool = False) -> str:
    """Empty if it may be purged today."""
    assert item.delivery is not None
    today, case, arrivals = timezone.localdate(), Case(item), trail.deliveries(item)
    if not item.deleted_at and item.status != WorkItem.Status.SUBMITTED:
        return "It is neither finished nor in the trash."
    unread = Scope(document_type=item.document_type, channel=item.delivery.channel)
    options = policies.today().options(policy.TYPE.name, case.scope if case.is_read else unread)
    arrived_on = timezone.localdate(arrivals.aggregate(last=Max("created_at"))["last"])
    if (until := policy.retained_until(options, arrived_on)) >= today:
        return f"It must be kept until {until}."
    is_evidence, deleted_on = _is_evidence(item), item.deleted_at and timezone.localdate(item.deleted_at)
    day = policy.purge_on(options, arrived_on, deleted_on, is_evidence=is_evidence)
    if (day or date.max) > today and not (at_once and deleted_on and not is_evidence):
        return "It is evidence for a record." if is_evidence else "It has not been in the trash long enough."
    if held := holds.on(item):
        return f"It is under legal hold: {held[0].reason}."
    if any(rule.is_open(record) for rule, record in _kept_records(item)):
        return "Its record is still open, as a bill is until it is paid."
    if Task.objects.filter(item__origin=item, status=Task.Status.OPEN).exists():
        return "A question about it is still open."
    return (
        "Its message is being unpacked."
        if arrivals.filter(message__isnull=False, message__unpacked_at=None)
        else ""
    )


def _is_evidence(item: WorkItem) -> bool:
    """A record may name it without a binding, as a goods receipt does its delivery note."""
    return bool(holds.bound_to(item)) or any(
        key.model._default_manager.filter(**{key.name: item}).exists()
        for key in routine.keys_to_purged()
        if key.related_model is WorkItem and key.model._meta.app_label != "pipeline"
    )


def _kept_records(item: WorkItem) -> Iterator[tuple[PurgeRule, Any]]:
    for each in BusinessObject.objects.filter(id__in=holds.bound_to(item)).order_by("id"):
        if each.object_type in purge_rules:
            yield purge_rules[each.object_type], holds.record_of(each)


def candidates() -> QuerySet[WorkItem]:
    """Those that the shortest period in any rule could have reached, oldest first."""
    rules, now = [each.definition for each in policies.versions(policy.TYPE.name)], timezone.localtime()
    days = min(filter(None, (each.get("trash_days") for each in (*rules, policy.TYPE.defaults))))
    old = Q(deleted_at__lte=now - timedelta(days - 1))
    if any(each.get("purge_afterwards") for each in rules):
        years = min(filter(None, (each.get("keep_years") for each in rules)), default=1)
        old |= Q(created_at__year__lt=now.year - years)
    return WorkItem.objects.filter(old, delivery__isnull=False).select_related("delivery").order_by("id")


def may_have_work() -> bool:
    """Nothing comes due in an organization's first month."""
    old = Organization.objects.filter(
        id=str(current_organization_id()), created_at__lt=timezone.now() - TRASH_KEEPS
    )
    return old.exists() or Discard.objects.exists()


def run_daily(payload: Payload) -> None:
    for item in candidates().iterator():
        # Asked first without the lock, for which uploads would have to wait.
        if not kept_because(item):
            with suppress(Conflict):
                purge(actor=POLICY, item_id=item.id)
    erasing.erase()
    # A preview's answer belongs to no document, and so no purge would ever reach it.
    previews = ModelCall.objects.filter(item=None, answer__isnull=False)
    previews.filter(created_at__lt=timezone.now() - TRASH_KEEPS).update(answer=None)
