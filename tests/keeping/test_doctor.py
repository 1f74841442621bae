from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from aradus.connectors.models import Connection
from aradus.outbox.models import Dispatch
from aradus.records import audit
from aradus.runtime.postgres import PrivatePostgres
from aradus.tenancy import guards
from aradus.upkeep import checks
from aradus.upkeep.kinds import invariants
from logistics.shipments import operations as shipments
from logistics.shipments.models import Shipment
from logistics.tracking.models import TrackingState
from pipeline.channels import messages
from pipeline.inbox.models import WorkItem
from pipeline.learning.models import Tally
from pipeline.model_calls.models import ModelCall
from pipeline.runs.models import Run
from pipeline.search import index
from pipeline.tasks.models import Task
from settlement.models import Bill
from tests.support.commands import command, failures
from tests.support.mail import letter
from tests.support.office import pdf
from tests.support.server import aradus
from tests.support.standins import connect

TRIGGER = next(each.name for each in guards.wanted() if each[:2] == ("TRIGGER", "pipeline_decision"))
SCHEMA, RLS = "The schema matches this version", "Row-level security covers every organization's table"
ITEMS = "ALTER TABLE pipeline_workitem"
# What breaks the installation, what undoes that, the check that fails, and a part of what it says.
TAMPERING = [
    (f"{ITEMS} RENAME wanted TO gone", f"{ITEMS} RENAME gone TO wanted", SCHEMA, "workitem.wanted"),
    (f"{ITEMS} ALTER wanted TYPE text", f"{ITEMS} ALTER wanted TYPE varchar", SCHEMA, "(text, not null)"),
    (f"{ITEMS} ALTER wanted DROP NOT NULL", f"{ITEMS} ALTER wanted SET NOT NULL", SCHEMA, "(varchar)"),
    (
        "ALTER INDEX question_is_open_once RENAME TO gone",
        "ALTER INDEX gone RENAME TO question_is_open_once",
        SCHEMA,
        "lacks question_is_open_once",
    ),
    (
        f"ALTER TABLE pipeline_decision DISABLE TRIGGER {TRIGGER}",
        f"ALTER TABLE pipeline_decision ENABLE TRIGGER {TRIGGER}",
        SCHEMA,
        "append_only",
    ),
    (
        guards.REFUSE_CHANGE.replace("BEGIN", "BEGIN RETURN OLD;"),
        guards.REFUSE_CHANGE,
        SCHEMA,
        "refuse_change",
    ),
    (f"{ITEMS} NO FORCE ROW LEVEL SECURITY", f"{ITEMS} FORCE ROW LEVEL SECURITY", RLS, "pipeline_workitem"),
    (
        "CREATE POLICY open ON settlement_bill USING (true)",
        "DROP POLICY open ON settlement_bill",
        RLS,
        "_bill",
    ),
    ("CREATE VIEW spy AS TABLE aradus_user", "DROP VIEW spy", "Every table is known", "spy"),
    (
        "ALTER ROLE aradus_runtime BYPASSRLS",
        "ALTER ROLE aradus_runtime NOBYPASSRLS",
        "The runtime role is restricted",
        "has BYPASSRLS",
    ),
]


@pytest.mark.parametrize(
    ("change", "undo", "check", "detail"), TAMPERING, ids=[each[3] for each in TAMPERING]
)
def test_doctor_finds_a_tampered_installation(office, owner, settings, change, undo, check, detail):
    with PrivatePostgres(settings.HOME).connect() as superuser:
        connection = superuser if "ROLE" in change else owner
        connection.execute(change)
        try:
            assert failures(office) == [check]
            assert detail in command("doctor", office)
        finally:
            connection.execute(undo)


def test_start_up_refuses_a_changed_schema_and_migrate_puts_a_guard_back(office, owner):
    owner.execute(f"DROP TRIGGER {TRIGGER} ON pipeline_decision")
    refused = aradus("serve", "--port", 0)
    assert aradus("migrate").returncode == 0
    assert refused.returncode == 1
    assert f"does not match this Aradus: pipeline_decision lacks {TRIGGER}" in refused.stderr
    assert failures(office) == []


def key(item):
    return item.delivery.artifact.storage_key


def lose_jobs():
    Dispatch.objects.update(status="done")


def give_up(office, item):
    office.receive(pdf(number="INV-2"))
    Dispatch.objects.filter(status="pending").update(status="given_up", cause="It broke.")


def lose_a_files_job(office, item):
    office.receive(pdf(number="INV-2"))
    lose_jobs()


def lose_a_messages_job(office, item):
    messages.store_mail(letter(), by="Mail")
    lose_jobs()


def lose_the_questions(office, item):
    Task.objects.update(status="dismissed")


def abandon_a_run(office, item):
    Run.objects.filter(document=None).update(status="running")


def show_anothers_document(office, item):
    WorkItem.objects.filter(id=office.take_in(pdf(number="INV-2")).id).update(document=item.document)


BREAKING = {
    "No file is missing": lambda office, item: default_storage.delete(key(item)),
    "No file was altered": lambda office, item: default_storage.save(key(item), ContentFile(b"%PDF-")),
    "No job was given up": give_up,
    "Credentials can be read": lambda office, item: Connection.objects.filter(
        id=connect(office, "idle").id
    ).update(sealed="another key's"),
    "Every document in progress has a job": lose_a_files_job,
    "Every message is unpacked or has a job": lose_a_messages_job,
    "Every active run is some document's": abandon_a_run,
    "Whatever awaits review has a question": lose_the_questions,
    "Nothing submitted has an open question": lambda office, item: WorkItem.objects.update(
        status="submitted"
    ),
    "Every work item shows its own document": show_anothers_document,
    "Every model call that was cut off has been looked for": lambda office, item: ModelCall.objects.create(
        attempt=1, status="reserved", created_at=timezone.now() - timedelta(hours=3)
    ),
}


@pytest.mark.parametrize("check", BREAKING)
def test_doctor_finds_a_broken_invariant(office, check):
    BREAKING[check](office, office.take_in(pdf()))
    assert failures(office) == [check]


def test_every_check_of_these_packages_is_broken_by_a_test():
    ours = {
        each.name
        for each in (*invariants, *checks.INSTALLATION)
        if each.remedy and not each.find.__module__.startswith("erp")
    }
    assert ours == {*BREAKING, *(each[2] for each in TAMPERING)}


def test_work_in_progress_and_unknown_outcomes_are_only_noted(office):
    office.record(pdf())
    office.take_in(pdf(number="INV-2"))
    office.receive(pdf(number="INV-3"))
    long_ago = timezone.now() - timedelta(days=3)
    Dispatch.objects.filter(status="pending").update(next_attempt_at=long_ago)
    ModelCall.objects.create(attempt=1, status="ambiguous")
    assert failures(office) == []
    printed = command("doctor", office)
    for note in (
        "1 archived",
        "1 needs review",
        "1 processing",
        "1 for over an hour",
        "1, counted at the most",
    ):
        assert note in printed


@pytest.mark.parametrize("harm", [give_up, lose_a_files_job, lose_a_messages_job, lose_the_questions])
def test_retry_starts_what_has_stopped(office, harm):
    harm(office, office.take_in(pdf()))
    assert "1 would be started again." in command("retry", office, "--dry-run")
    assert "0 started again." in command("retry", office, office.organization.id)
    assert failures(office)
    assert "1 started again." in command("retry", office)
    office.work()
    assert failures(office) == []
    assert audit.AuditEvent.objects.filter(action__endswith=".retried", actor_name="Support").count() == 1


def test_rebuild_writes_derived_rows_anew(office):
    item = office.record(pdf())
    shipments.type_in(actor=office.admin, mode="sea", bl_number="BL-1", shipper_name="Shipper")
    office.work()

    def derived():
        return [
            list(Bill.objects.values("balance", "state")),
            list(Shipment.objects.values("shipper_name", "tracking__status")),
            list(Tally.objects.order_by("id").values()),
            index.items_with("INV-1001", 5),
        ]

    before = derived()
    Bill.objects.update(balance=1)
    Shipment.objects.update(shipper_name="Nobody")
    TrackingState.objects.all().delete()
    Tally.objects.update(documents=7)
    index.forget(item)
    damaged = derived()
    assert all(one != other for one, other in zip(before, damaged, strict=True))
    assert "bills: 1 would be rebuilt." in command("rebuild", office, "--dry-run")
    assert derived() == damaged
    assert "Error: There is nothing called “bils”" in command("rebuild", office, "bils")
    command("rebuild", office)
    assert derived() == before


def test_trace_tells_a_documents_story_and_leaves_a_mark(office):
    item = office.record(pdf())
    printed = command("trace", office, item.id)
    for part in (
        "invoice.pdf by upload",
        "Read a file: done",
        "accept total: 552",
        "source of settlement.bill",
    ):
        assert part in printed
    assert audit.history(item.id).last().action == "item.traced"
    assert "Error: " in command("trace", office, office.organization.id)
