"""More than one machine."""

import signal
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import httpx
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from moto.server import ThreadedMotoServer

from aradus.errors import StartupError
from aradus.records.models import AuditEvent
from aradus.runtime import installation
from aradus.runtime.models import Installation
from benchmarks.throughput import drained, introduce, invoice, send
from tests.support.commands import failures
from tests.support.machines import ROLES, Machines, make_bucket
from tests.support.office import no_tenant
from tests.support.server import aradus, eventually


@pytest.fixture
def machines(database, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    (s3 := ThreadedMotoServer("127.0.0.1", 0, verbose=False)).start()
    yield Machines(tmp_path, settings.HOME, make_bucket("http://{}:{}".format(*s3.get_host_and_port())))
    s3.stop()


def test_two_web_processes_and_two_clusters_process_each_document_once(machines):
    with machines.running(workers=1) as (one, other):
        introduce(one, suppliers=1)
        files = [invoice(0, serial) for serial in range(1, 7)]
        with ThreadPoolExecutor(2) as threads:
            first, second = threads.map(lambda api: [send(api, each) for each in files], (one, other))
        assert first == second
        eventually(lambda: drained(other))
        scrape = {"Authorization": f"Bearer {machines.shared['ARADUS_METRICS_TOKEN']}"}
        for api in (one, other):
            assert 'aradus_queue_clusters{queue="fast"} 2.0' in api.get("/metrics", headers=scrape).text

        for name, status in (("workers 1", 200), ("workers 2", 503)):
            eventually(lambda: drained(one))
            machines.servers[name].process.send_signal(signal.SIGTERM)
            assert machines.servers[name].process.wait(timeout=30) == 0
            assert one.get("/healthz").status_code == status
            if status == 200:
                send(other, invoice(0, 7))
        assert httpx.get(f"{one.base_url}/healthz?role=web", headers={"Host": "web-1"}).status_code == 200

    assert machines.faults(documents=8) == []
    lines = [line for name in ROLES for line in machines.log(name)]
    assert {line["item"] for line in lines if {"organization", "run"} <= line.keys()} >= set(first)
    printed = f"{lines}{[each.banner for each in machines.servers.values()]}"
    assert [each for each in ("INV-", "Carton", "/sign-in/", machines.token) if each in printed] == []


def another_key(settings, folder):
    settings.SECRET_KEY = "generated in another home"


def other_files(settings, folder):
    backend = settings.STORAGES["default"]["BACKEND"]
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": backend, "OPTIONS": {"location": folder}}}


@pytest.mark.parametrize(("change", "named"), [(another_key, "SECRET_KEY"), (other_files, "S3_BUCKET")])
def test_a_machine_with_another_key_or_other_files_is_refused_until_adopted(
    office, settings, tmp_path, change, named
):
    ours = Installation.objects.get()
    change(settings, tmp_path)
    try:
        with no_tenant():
            call_command("adopt", "--dry-run", stdout=StringIO())
            with pytest.raises(StartupError, match=named):
                call_command("backup", tmp_path / "backup.zip")
        assert failures(office) == ["It has the database's secret key and files"]
        with no_tenant():
            call_command("adopt", stdout=StringIO())
        installation.require_same()
        assert AuditEvent.objects.filter(action="installation.adopted").exists()
    finally:
        ours.save()


def test_every_command_checks_the_key(database):
    refused = aradus("serve", "--role", "fast", ARADUS_SECRET_KEY="generated in another home")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("aradus: This machine's secret key is not the database's.")


def test_storage_that_fails_is_named_at_the_start(database, monkeypatch):
    def refuse(name):
        raise PermissionError("403 Forbidden")

    monkeypatch.setattr(default_storage, "exists", refuse)
    with pytest.raises(StartupError, match="storage for files cannot be used: 403"):
        installation.require_same()
