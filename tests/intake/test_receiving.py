import boto3
import pytest
from django.db import IntegrityError
from moto.server import ThreadedMotoServer

from aradus import locks
from aradus.outbox.models import Dispatch
from aradus.runtime.models import Installation
from intake import files, tiers
from intake.models import Artifact, Delivery
from intake.operations import Arrival
from pipeline.documents import pages
from pipeline.inbox.models import WorkItem
from pipeline.runs import receiving
from pipeline.runs.models import Run
from tests.support.commands import failures
from tests.support.office import pdf
from tests.support.races import meet_before, together


def counts():
    return [model.objects.count() for model in (Delivery, Artifact, WorkItem, Run, Dispatch)]


def test_the_same_bytes_again_add_a_delivery_and_nothing_else(office):
    content = pdf()
    first, second = office.receive(content, "a.pdf"), office.receive(content, "b.pdf")
    assert first == second
    assert counts() == [2, 1, 1, 1, 1]
    assert files.original(Artifact.objects.get()) == content


def test_the_same_bytes_at_the_same_moment_make_one_item(office):
    content = pdf()
    items = together(office, *[lambda: office.receive(content)] * 4)
    assert set(items) == {WorkItem.objects.get()}
    assert counts() == [4, 1, 1, 1, 1]


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_one_idempotency_key_at_the_same_moment_makes_one_delivery(office, monkeypatch, locked):
    arrival = Arrival(pdf(), "a.pdf", Delivery.Channel.API, "key-1")
    meet_before(monkeypatch, files, "store")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    outcomes = together(office, *[lambda: receiving.receive(actor=office.admin, arrival=arrival)] * 2)
    assert any(isinstance(each, IntegrityError) for each in outcomes) is not locked
    assert counts() == [1, 1, 1, 1, 1]


def test_two_organizations_share_no_stored_file(offices):
    content, keys = pdf(), set()
    for office in offices:
        with office.entered():
            keys.add(office.receive(content).delivery.artifact.storage_key)
    assert len(keys) == 2


def test_files_can_be_kept_in_s3(office, settings, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        address = {
            "endpoint_url": "http://{}:{}".format(*server.get_host_and_port()),
            "region_name": "us-east-1",
        }
        bucket = boto3.resource("s3", aws_access_key_id="a", aws_secret_access_key="b", **address).Bucket(
            "papers"
        )
        bucket.create()
        options = {"bucket_name": "papers", "access_key": "a", "secret_key": "b", **address}
        settings.STORAGES = settings.STORAGES | {
            "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
        }
        item = office.take_in(pdf())
        assert pages.image(item.document, 1).startswith(b"\xff\xd8")
        assert item.delivery.artifact.storage_key in [each.key for each in bucket.objects.all()]

        settings.TIER_DAYS = {"cold": 0, "archive": 90}
        tiers.cool({})
        assert [each.storage_class for each in bucket.objects.all()] == ["STANDARD_IA"]
        assert pages.image(item.document, 1).startswith(b"\xff\xd8")
        bucket.put_object(Key=Installation.objects.get().storage_key)
        assert failures(office) == []
        bucket.objects.filter(Prefix=str(office.organization.id)).delete()
        assert failures(office) == ["No file is missing"]
    finally:
        server.stop()
