"""The log and the metrics."""

import json
import logging
import warnings
from datetime import timedelta
from io import StringIO
from uuid import uuid4

import pytest
from django.conf import settings as configured
from django.db.models.functions import Now
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from aradus.outbox.models import Dispatch
from aradus.runtime import logs
from pipeline.model_calls.models import ModelCall
from pipeline.reading import reader
from pipeline.runs import receiving
from tests.support.office import no_tenant, pdf

PRIVATE = "Alder owes 552.00"


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "aradus")
    handler = logging.StreamHandler(written := StringIO())
    handler.setFormatter(logs.Lines())
    logging.root.addHandler(handler)

    def lines(*secrets):
        assert [each for each in ("Alder", "552.00", *secrets) if each in written.getvalue()] == []
        return [json.loads(line) for line in written.getvalue().splitlines()]

    yield lines
    logging.root.removeHandler(handler)


def leak(*arguments, **options):
    raise ValueError(PRIVATE) from KeyError(PRIVATE)


def test_a_jobs_lines_have_its_ids_and_no_text_even_when_it_fails(office, log, monkeypatch):
    item = office.receive(pdf(), "Alder in June.pdf")
    (dispatch,) = office.queued()
    with monkeypatch.context() as patch:
        patch.setattr(reader, "read_one", leak)
        office.run(dispatch)
    office.run(dispatch)

    failed, done = log("INV-1001")
    ids = {
        "organization": office.organization.id,
        "run": item.run_id,
        "item": item.id,
        "dispatch": dispatch.id,
    }
    for line in (failed, done):
        assert {name: line[name] for name in ids} == {name: str(value) for name, value in ids.items()}
    assert (failed["level"], failed["error"], failed["attempt"]) == ("ERROR", "ValueError", 1)
    assert failed["stack"][-1].endswith(" leak")
    assert (done["level"], done["stage"], done["attempt"]) == ("INFO", "Read a file", 2)


def test_a_failed_request_is_logged_by_its_route_without_its_token_or_file(office, log, monkeypatch):
    monkeypatch.setattr(receiving, "receive", leak)
    monkeypatch.setattr("aradus.tenancy.credentials.organization_of", leak)
    with no_tenant():
        assert Client(raise_request_exception=False).post("/sign-in/Alder?file=Alder.pdf").status_code >= 400
        Client(raise_request_exception=False).get(
            "/v1/bills?q=Alder", headers={"Authorization": "Bearer Alder"}
        )
        Client().get("/", headers={"Host": "Alder.example"})
    assert {"ValueError", "DisallowedHost"} <= {line.get("error") for line in log("alder")}


def test_a_librarys_message_keeps_only_its_wording_and_numbers(log):
    library = logging.getLogger("library")
    library.error("Worker %s could not open %r", 7, PRIVATE, extra={"file": PRIVATE})
    library.error(f"Could not open {PRIVATE}")
    logging.getLogger("py.warnings").warning("%s", warnings.formatwarning(PRIVATE, UserWarning, "a.py", 1))
    first, second, third = (line["message"] for line in log())
    assert (first, third) == ("Worker 7 could not open …", "…")
    assert second.startswith("A message from test_monitoring.py")


def scrape(token="s3cret"):
    with no_tenant():
        return Client().get("/metrics", headers={"Authorization": f"Bearer {token}", "Host": "web-1:8000"})


def figures():
    families = text_string_to_metric_families(scrape().text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_need_the_operators_token(database, settings):
    assert not configured.METRICS_TOKEN
    assert scrape("").status_code == 404
    settings.METRICS_TOKEN = "s3cret"
    assert [scrape(each).status_code for each in ("", "guess", "s3cret")] == [401, 401, 200]


def test_metrics_tell_of_queue_age_stage_times_failures_and_spend(office, settings, monkeypatch):
    settings.METRICS_TOKEN = "s3cret"
    stage = str(uuid4())  # The figures cover every organization, other tests' too.
    before = figures()
    office.receive(pdf(), "Alder.pdf")
    Dispatch.objects.update(next_attempt_at=Now() - timedelta(days=5000))
    waiting = figures()
    assert waiting["aradus_queue_jobs", "fast"] == before["aradus_queue_jobs", "fast"] + 1
    assert waiting["aradus_queue_age_seconds", "fast"] == pytest.approx(5000 * 86400, abs=60)

    office.run(done := office.queued()[0])
    office.receive(pdf(number="INV-2"))
    monkeypatch.setattr(reader, "read_one", leak)
    broken = Dispatch.objects.filter(subscriber="Read a file").latest("id")
    for _ in range(5):
        office.run(broken)
    Dispatch.objects.filter(id__in=[done.id, broken.id]).update(subscriber=stage)
    for attempt, cost in enumerate(("0.25", "0.5")):
        ModelCall.objects.create(fingerprint="f", attempt=attempt, status="completed", cost=cost)

    after = figures()
    done.refresh_from_db()
    assert 0 < after["aradus_stage_seconds", stage, "median"] <= done.seconds
    assert done.seconds <= after["aradus_stage_seconds", stage, "max"]
    assert after["aradus_stage_jobs", "done", stage] == after["aradus_stage_jobs", "failing", stage] == 1
    assert after["aradus_given_up_jobs", stage] == 1
    for key, more in {
        ("aradus_failed_documents", "reading_failed"): 1,
        ("aradus_model_calls", "completed"): 2,
    }.items():
        assert 0 < after[key] <= before.get(key, 0) + more
    assert after["aradus_model_spend_dollars", str(office.organization.id)] == 0.75
    assert after["aradus_queue_age_seconds", "fast"] < 5000 * 86400
    assert "Alder" not in scrape().text
