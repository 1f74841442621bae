import threading
from io import StringIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from aradus import locks
from aradus.outbox import clock, worker
from aradus.outbox.models import Dispatch, Event
from aradus.records.models import AuditEvent
from aradus.tenancy.models import Organization
from pipeline.channels import messages
from pipeline.inbox.models import WorkItem
from tests.support.legacy import maintenance
from tests.support.mail import letter
from tests.support.office import Office, no_tenant, pdf


def test_mail_and_uploads_wait_out_maintenance_and_are_then_read(office, monkeypatch):
    assert "would be paused" in maintenance(office, "on", "--dry-run")
    assert "is running" in maintenance(office, "status")
    assert "is paused" in maintenance(office, "on")
    messages.store_mail(letter(("a.pdf", pdf())), by="Mail")
    sent = {"file": SimpleUploadedFile("b.pdf", pdf(number="INV-2"))}
    assert office.api().post("/v1/extractions", sent).status_code == 202
    for dispatch in office.queued():
        office.run(dispatch)
    Dispatch.objects.update(queued_at=None)
    monkeypatch.setattr(clock, "recurring", [clock.Recurring("hourly", worker.LOST_AFTER)])
    monkeypatch.setattr(clock.Organization, "objects", Organization.objects.filter(id=office.organization.id))
    with no_tenant():
        worker.sweep()
        clock.tick_everywhere()
    assert list(Dispatch.objects.values_list("status", "attempts", "queued_at")) == [("pending", 0, None)] * 2
    assert not Event.objects.filter(topic="hourly").exists()
    shown = office.console().get(f"/pipeline/workitem/{WorkItem.objects.get().id}/").text
    assert "Paused for maintenance" in shown
    assert "will be read when maintenance ends" in shown

    assert "is running. Jobs that wait: 2." in maintenance(office, "off")
    with no_tenant():
        worker.sweep()
    office.work()
    assert sorted(WorkItem.objects.values_list("number", flat=True)) == ["INV-1001", "INV-2"]
    said = AuditEvent.objects.filter(action__startswith="maintenance.").order_by("id")
    assert [each.sentence for each in said] == ["started maintenance", "ended maintenance"]


def test_another_organizations_maintenance_holds_up_nothing(office):
    with no_tenant():
        Organization.objects.filter(id=Office().organization.id).update(paused_at=timezone.now())
    assert office.take_in(pdf()).number == "INV-1001"


def test_switching_on_waits_for_a_running_job(office):
    office.receive(pdf())
    (dispatch,) = office.queued()

    def switch_on():
        call_command("maintenance", "on", office.organization.slug, stdout=StringIO())
        connection.close()

    switching = threading.Thread(target=switch_on)
    with locks.waiting("dispatch", dispatch.id):
        switching.start()
        switching.join(0.5)
        assert switching.is_alive()
    switching.join()
