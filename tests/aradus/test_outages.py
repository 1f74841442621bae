"""Outages and killed processes, one at a time. tests/soak has them all at once."""

import os
import subprocess
import time
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection, transaction
from django.db.models.functions import Now
from django.utils import timezone
from django_q.models import OrmQ

from aradus.outbox import worker
from aradus.outbox.broker import InTurns, lane
from aradus.outbox.models import Dispatch, Queue
from aradus.runtime import clusters
from intake import files
from intake.models import Artifact
from intake.storage import DurableStorage
from tests.support.commands import command, failures
from tests.support.office import no_tenant, pdf


def break_storage(monkeypatch):
    def fail(*arguments):
        raise OSError("Input/output error")

    for name in ("_open", "_save"):
        monkeypatch.setattr(DurableStorage, name, fail)


def try_for_a_while(office):
    for _ in range(2 * len(worker.BACK_OFF)):
        office.work(failures=True)
        Dispatch.objects.update(next_attempt_at=Now() - timedelta(seconds=1))
        with no_tenant():
            worker.sweep()


@pytest.mark.parametrize(("hours", "is_given_up"), [(1, False), (25, True)])
def test_work_waits_a_day_for_storage_and_then_for_a_retry(office, monkeypatch, hours, is_given_up):
    item = office.receive(pdf())
    Dispatch.objects.update(created_at=Now() - timedelta(hours=hours))
    with monkeypatch.context() as patch:
        break_storage(patch)
        try_for_a_while(office)
    assert "Input/output error" in office.console().get("/aradus/dispatch/").text
    assert failures(office) == ["No job was given up"] * is_given_up
    assert command("retry", office).endswith(f"{is_given_up:d} started again.\n")
    office.work()
    item.refresh_from_db()
    assert (item.number, item.failure) == ("INV-1001", "")


def test_an_upload_during_an_outage_is_answered_503(office, monkeypatch):
    api = office.api()
    api.raise_request_exception = False
    break_storage(monkeypatch)
    answer = api.post("/v1/extractions", {"file": SimpleUploadedFile("a.pdf", pdf())})
    assert (answer.status_code, answer.json()["code"], Artifact.objects.count()) == (503, "unavailable", 0)


@pytest.mark.parametrize(("waiting_for", "is_sent_again"), [(1, True), (120, False)])
def test_a_task_is_lost_if_all_that_wait_in_its_queue_are_younger(office, waiting_for, is_sent_again):
    office.receive(pdf())
    OrmQ.objects.all().delete()
    OrmQ.objects.create(
        key=lane("fast", office.organization.id), lock=timezone.now() - timedelta(seconds=waiting_for)
    )
    Dispatch.objects.update(queued_at=(queued_at := timezone.now() - timedelta(minutes=1)))
    with no_tenant():
        worker.sweep()
    assert (Dispatch.objects.get().queued_at > queued_at) == is_sent_again


def test_a_queue_outlasts_its_database(database, monkeypatch):
    broker = clusters.Broker(Queue.SLOW)
    broker.dequeue()  # Its chore.

    def fail(self):
        raise OperationalError

    monkeypatch.setattr(InTurns, "dequeue", fail)
    assert broker.dequeue() is None
    connection.ensure_connection()


def test_a_cluster_has_stalled_if_its_busy_worker_is_dead_or_nobody_takes_its_results(monkeypatch):
    working, dead, unheard, heard = (clusters.Workers(Queue.SLOW, 1) for _ in range(4))
    working._on_start()
    with subprocess.Popen("true") as gone, monkeypatch.context() as patch:
        patch.setattr(os, "getpid", lambda: gone.pid)
        dead._on_start()
    for cluster in (unheard, heard):
        cluster._on_finish({"success": True, "name": "job"})
    heard._on_result()
    later = time.monotonic() + 2 * clusters.STALLED_AFTER
    monkeypatch.setattr(time, "monotonic", lambda: later)
    for cluster in (unheard, heard):
        cluster._on_start()
    assert [each.stalled for each in (working, dead, unheard, heard)] == [False, True, True, False]


def test_old_files_without_a_row_are_noted_and_deleted_on_request(office):
    kept = office.receive(pdf()).delivery.artifact.storage_key
    with transaction.atomic():
        old, young = (files.store(each, "text/plain").storage_key for each in (b"old", b"young"))
        transaction.set_rollback(True)
    for key in (kept, old):
        os.utime(default_storage.path(key), (0, 0))
    assert failures(office) == []
    assert old in command("doctor", office)
    assert command("drop_orphans", office, "--dry-run") == "1 files would be deleted.\n"
    assert default_storage.exists(old)
    command("drop_orphans", office)
    assert [default_storage.exists(each) for each in (kept, old, young)] == [True, False, True]


def test_a_write_to_a_full_disk_leaves_nothing_behind(tmp_path, monkeypatch):
    def full(handle):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        DurableStorage(location=tmp_path).save("a", ContentFile(b"bytes"))
    assert list(tmp_path.iterdir()) == []
