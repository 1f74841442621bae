import csv
import io
import os
import signal
import subprocess
import sys
from decimal import Decimal

import pytest
from django.core.management import call_command

from aradus.connectors import operations as connections
from aradus.connectors.faults import OutsideFault
from aradus.connectors.models import Connection
from aradus.errors import Refused
from aradus.outbox.models import Dispatch
from aradus.policies import operations as policies
from aradus.policies.cascade import Scope
from aradus.records import audit
from pipeline.model_calls import ledger, providers
from pipeline.model_calls.models import ModelCall
from pipeline.reading.model import gateway, prompts
from pipeline.reading.model.calls import Answer, Call, Unanswered
from tests.support.commands import command
from tests.support.office import pdf
from tests.support.races import meet_before, together

UNSURE = pdf(misprint="total")


def statuses():
    return list(ModelCall.objects.order_by("created_at").values_list("status", flat=True))


def set_policy(office, **definition):
    policies.set_rule(actor=office.admin, policy_type="model", definition=definition)


def stop_storing(connection):
    Connection.objects.update(settings=connection.settings | {"stores": False})


def test_a_call_is_priced_and_the_result_names_its_model(office, provider, connection):
    item = office.take_in(UNSURE)
    call = ModelCall.objects.get()
    assert (call.status, call.item, call.tokens_cached, call.cost) == (
        "completed",
        item,
        200,
        Decimal("0.0019"),
    )
    assert Dispatch.objects.get(subscriber="Read with the model's help").queue == "outside"
    result = office.api().get(f"/v1/extractions/{item.id}").json()
    assert (result["model"], result["prompt_version"], result["status"]) == ("small", "1", "needs_review")
    assert "$0.00</strong> this month" in office.console().get("/pipeline/modelcall/").text
    call_command("export_model_usage", office.organization.slug, stdout=(out := io.StringIO()))
    (row,) = csv.DictReader(out.getvalue().splitlines())
    assert (row["id"], Decimal(row["cost"]), row["account"]) == (str(call.id), call.cost, "own")


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ([429, 500], ["failed", "failed", "completed"]),
        ([500] * 9, ["failed"] * 3),
        ([401], ["failed"]),
        (["no temperature"], ["failed", "completed"]),
        ([504], ["ambiguous"]),
        (["slow"], ["ambiguous"]),
        (["dropped"], ["ambiguous"]),
        (["html"], ["ambiguous"]),
        (["cut off"], ["completed"] * 3),
        (["fenced"], ["completed"]),
        (["refusal"], ["completed"]),
    ],
)
def test_every_request_is_in_the_ledger_and_the_document_goes_on(
    office, provider, connection, monkeypatch, faults, expected
):
    monkeypatch.setattr(gateway, "TIME_OUT", 0.3 if faults == ["slow"] else 60)
    provider.faults = list(faults)
    item = office.take_in(UNSURE)
    assert (item.status, item.failure, statuses()) == ("awaiting_review", "", expected)
    assert len(provider.requests) == len(expected)
    assert audit.history(item.id).filter(action="model.unanswered").exists() == (expected[-1] != "completed")


WORKER = """
import os, signal, sys, django
django.setup()
from aradus.outbox import worker
from pipeline.model_calls import ledger
from pipeline.runs import proposing
moment, *ids = sys.argv[1:]
for module, name in {"before": [(ledger.Ledger, "_reserve")], "after": [(proposing, "record")]}.get(moment, []):
    setattr(module, name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
worker.run(*ids)
"""


@pytest.mark.parametrize(
    ("moment", "stores", "status"),
    [
        ("before", False, "completed"),
        ("during", False, "ambiguous"),
        ("during", True, "reconciled"),
        ("after", False, "completed"),
    ],
)
def test_a_killed_worker_never_causes_a_second_request(office, provider, connection, moment, stores, status):
    if not stores:
        stop_storing(connection)
    item = office.receive(UNSURE)
    office.run(office.queued()[0])
    (dispatch,) = [each for each in office.queued() if each.queue == "outside"]
    command = [sys.executable, "-c", WORKER, moment, str(office.organization.id), str(dispatch.id)]
    if moment == "during":
        provider.faults = [lambda: (worker.kill(), worker.wait())]
    worker = subprocess.Popen(command, env=os.environ | {"DJANGO_SETTINGS_MODULE": "aradus.settings"})
    assert worker.wait() == -signal.SIGKILL
    office.run(dispatch)
    office.work()
    item.refresh_from_db()
    assert (len(provider.requests), statuses(), item.status) == (1, [status], "awaiting_review")


def test_a_call_with_an_unknown_outcome_is_sent_again_only_by_reprocessing(office, provider, connection):
    stop_storing(connection)
    provider.faults = ["dropped"]
    item = office.take_in(UNSURE)
    office.take_in(UNSURE + b"\n% The same pages in other bytes.\n")
    assert statuses() == ["ambiguous"]
    command("reprocess", office, item.id)
    office.work()
    assert statuses() == ["ambiguous", "completed"]


def test_the_hourly_look_finds_an_answer_that_was_lost(office, provider, connection):
    provider.faults = ["dropped"]
    office.take_in(UNSURE)
    reserved = ModelCall.objects.get().cost
    ledger.reconcile({})
    call = ModelCall.objects.get()
    assert (call.status, call.cost, len(provider.requests)) == ("reconciled", Decimal("0.0019"), 1)
    assert reserved > call.cost


def question(text):
    return Call("test", "Answer.", prompts.closed({"ready": prompts.one_of(["yes"])}), text)


def test_the_cap_holds_when_calls_race(office, provider, connection, monkeypatch):
    own = providers.current()
    set_policy(office, monthly_cap=own.endpoint.most_cost(question("1")) + Decimal("0.001"))
    meet_before(monkeypatch, ledger, "_require_room", parties=3)
    outcomes = together(office, *(lambda text=text: ledger.Ledger(own).ask(question(text)) for text in "123"))
    assert sorted(type(each).__name__ for each in outcomes) == ["Answer", "Unanswered", "Unanswered"]
    assert len(provider.requests) == 1


def test_the_same_question_at_the_same_moment_and_afterwards_is_sent_once(office, provider, connection):
    ask = lambda: ledger.Ledger(providers.current()).ask(question("Same"))  # noqa: E731
    outcomes = together(office, ask, ask, ask)
    assert all(isinstance(each, Answer | Unanswered) for each in outcomes)
    assert (ask().text, len(provider.requests)) == ('{"ready": "yes"}', 1)


def test_the_operators_cap_binds_the_platforms_model_and_needs_a_price(
    office, provider, settings, monkeypatch
):
    monkeypatch.setenv("ARADUS_MODEL", "small")
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    settings.MODEL_CAP = Decimal("0.001")
    set_policy(office, monthly_cap=100)
    for prices, cause in (("", "no price"), ("small 1 1 1", "cap on model spending is reached")):
        monkeypatch.setenv("ARADUS_MODEL_PRICES", prices)
        with pytest.raises(Unanswered, match=cause):
            ledger.Ledger(providers.current()).ask(question("1"))
    assert provider.requests == []


def test_a_provider_that_keeps_failing_is_left_alone(office, provider, connection):
    provider.faults = [503] * 20
    items = [office.take_in(pdf(misprint="total", number=f"INV-{number}")) for number in (1, 2, 3)]
    assert ({each.status for each in items}, len(provider.requests)) == ({"awaiting_review"}, 6)


def test_policy_says_never_or_always_for_the_whole_organization(office, provider, connection):
    set_policy(office, ask="never")
    office.take_in(UNSURE)
    assert provider.requests == []
    set_policy(office, ask="always")
    office.take_in(pdf(number="INV-7"))
    assert len(provider.requests[0]["response_format"]["json_schema"]["schema"]["properties"]) > 20
    with pytest.raises(Refused, match="whole organization"):
        policies.set_rule(
            actor=office.admin, policy_type="model", definition={"ask": "never"}, scope=Scope(channel="api")
        )


def test_the_connection_test_asks_both_models_and_obeys_the_address_rule(
    office, provider, connection, settings
):
    connections.test(actor=office.admin, connection=connection)
    assert [each["model"] for each in provider.requests] == ["small", "large"]
    settings.ALLOWED_ADDRESSES = []
    with pytest.raises(OutsideFault, match="not a public address"):
        connections.test(actor=office.admin, connection=Connection.objects.get())
    assert (len(provider.requests), statuses()[-1]) == (2, "failed")
