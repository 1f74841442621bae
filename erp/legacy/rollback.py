"""Taking a migration back, whole or not at all."""

from django.db import IntegrityError, connection, transaction
from django.db.models import Count, QuerySet

from aradus import locks
from aradus.errors import Conflict
from aradus.records import audit
from aradus.records.models import AuditEvent
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.models import Organization
from erp.legacy import operations, queries
from erp.legacy.models import LegacyRow, Migration
from intake import files
from intake.models import Delivery
from pipeline.inbox.models import WorkItem
from pipeline.retention import holds, purging
from settlement import ledger
from settlement.models import Bill

PASSED = "The commitment point has passed"


def roll_back(*, actor: Actor, organization: Organization, dry_run: bool = False) -> str:
    """Says what it removed. Then call `erasing.erase`."""
    actor.require(Right.ADMINISTER)
    with operations.alone(), transaction.atomic():
        # Keeps maintenance from ending, and holds from being placed, until this has committed.
        Organization.objects.select_for_update(no_key=True).get(id=organization.id)
        locks.hold(files.PURGING)
        if obstacle := obstacle_to(migration := queries.uncommitted().first()):
            raise Conflict(obstacle, code="committed")
        assert migration is not None
        made = _made(migration)
        counts = made.values_list("table").annotate(Count("id")).order_by("table")
        removed = ", ".join(f"{table}: {count:,}" for table, count in counts) or "no records"
        notes = Bill.objects.filter(id__in=made.values("record"), adjusts__isnull=False)
        adjusted = set(notes.exclude(adjusts__in=made.values("record")).values_list("adjusts", flat=True))
        for item in _documents(migration).iterator():
            purging.remove(actor, item, "its migration was rolled back")
        _delete(migration)
        ledger.refresh_all(adjusted)
        audit.record(actor, "legacy.rolled_back", f"rolled back the migration ({removed})")
        transaction.set_rollback(dry_run)
    return removed


def obstacle_to(migration: Migration | None) -> str:
    """Given the uncommitted one."""
    if migration is None:
        is_over = Migration.objects.exists()
        return f"{PASSED}: its maintenance has ended." if is_over else "There is no migration to roll back."
    made = _made(migration).values("record")
    history = AuditEvent.objects.filter(business_object__in=made).exclude(actor_id=migration.id)
    if event := history.exclude(action__startswith="hold.").order_by("id").first():
        return f"{PASSED}: on {_old_name(event.business_object_id)}, {event.actor_name} {event.sentence}."
    stored = Delivery.objects.filter(actor_id=migration.id).values("artifact")
    if delivery := Delivery.objects.filter(artifact__in=stored).exclude(actor_id=migration.id).first():
        return f"{PASSED}: {delivery.actor_name} sent in {delivery.file_name}, which is a migrated file."
    if not holds.in_force().exists():
        return ""
    held = holds.in_force().filter(subject__in=made).first() or next(
        (hold for item in _documents(migration).iterator() for hold in holds.on(item)), None
    )
    return f"Something that it brought is under legal hold: {held.reason}." if held else ""


def _made(migration: Migration) -> QuerySet[LegacyRow]:
    return migration.rows.filter(is_new=True)


def _documents(migration: Migration) -> QuerySet[WorkItem]:
    items = WorkItem.objects.filter(id__in=_made(migration).values("record"))
    return items.select_related("delivery__artifact")


def _old_name(record_id: object) -> str:
    row = LegacyRow.objects.filter(record=str(record_id)).earliest("id")
    return f"{row.legacy_id} of the {row.table}"


def _delete(migration: Migration) -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT roll_back_migration(%s)", [migration.id])
    except IntegrityError as error:
        table = error.__cause__.diag.table_name  # type: ignore[union-attr]
        fault = f"{PASSED}: something newer refers to a migrated record (in {table})."
        raise Conflict(fault, code="committed") from error
