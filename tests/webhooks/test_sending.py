"""Retries, the log, and receivers that are down."""

import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import transaction

from aradus.connectors import operations as connections
from aradus.connectors.models import Connection
from aradus.outbox import events
from aradus.outbox.models import Dispatch
from aradus.webhooks import publishing, sending
from aradus.webhooks.models import WebhookMessage
from tests.support.races import together
from tests.support.server import eventually


@pytest.fixture
def ring(office, monkeypatch):
    """Publishes a change to a new record, or an old one again."""
    monkeypatch.setitem(publishing.published._entries, "bells", publishing.Published("bells", "unused"))
    monkeypatch.setattr(publishing, "import_string", lambda _: lambda bell: ("bell.rang", {"id": bell}))

    def ring(bell=None, *, work=True):
        with transaction.atomic():
            publishing.publish("bells", bell or uuid4())
        if work:
            office.work(failures=True)

    return ring


def statuses():
    return list(WebhookMessage.objects.order_by("id").values_list("status", flat=True))


def test_the_test_message_verifies_and_no_change_sends_nothing(office, ring, endpoint):
    connection, bell = endpoint("bells"), uuid4()
    connections.test(actor=office.admin, connection=connection)
    ring(bell)
    ring(bell)
    assert [each["type"] for each in connection.heard()] == ["webhook.test", "bell.rang"]


def test_with_no_receiver_a_change_costs_one_query(ring, django_assert_num_queries):
    with django_assert_num_queries(1):
        publishing.publish("bells", uuid4())


def test_a_refused_message_is_retried_under_its_id_and_lets_the_next_pass(ring, endpoint, receiver, after):
    connection, receiver.answers = endpoint("bells"), [("", 500)]
    ring()
    ring()
    assert statuses() == ["waiting", "delivered"]
    after(seconds=30)
    jobs = Dispatch.objects.values_list("subscriber", "status", "attempts", "cause", "next_attempt_at")
    assert len(receiver.got) == 3, f"{list(WebhookMessage.objects.values())} {list(jobs)}"
    first, _, again = (headers["Webhook-Id"] for _, _, headers in receiver.got)
    assert (statuses(), again, len(connection.heard())) == (["delivered"] * 2, first, 3)


def test_a_busy_receiver_is_left_alone_for_as_long_as_it_asks_on_one_timer(ring, endpoint, receiver, after):
    endpoint("bells")
    receiver.answers = [("", 429, {"Retry-After": "600"})]
    for _ in range(3):
        ring()
    assert Dispatch.objects.filter(events.FOR_LATER).count() == 1
    after(minutes=9)
    assert len(receiver.got) == 1
    after(minutes=2)
    assert statuses() == ["delivered"] * 3


def test_a_redirect_is_a_failure_and_is_not_followed(ring, endpoint, receiver):
    endpoint("bells")
    receiver.answers = [("", 307, {"Location": "/elsewhere"})]
    ring()
    assert (statuses(), len(receiver.got)) == (["waiting"], 1)


@pytest.mark.parametrize(("status", "attempts"), [(410, 1), (503, 10)])
def test_a_receiver_that_is_gone_is_turned_off_and_can_be_sent_to_again(
    office, ring, endpoint, receiver, after, status, attempts
):
    connection, receiver.answers = endpoint("bells"), [("", status)] * attempts
    ring()
    for _ in range(attempts - 1):
        after(hours=27)
    assert (statuses(), len(receiver.got), Connection.objects.get().is_on) == (["failed"], attempts, False)
    connections.switch(actor=office.admin, connection=connection, on=True)
    office.console().post(f"/connections/{connection.id}/send-again")
    after(seconds=0)
    assert statuses() == ["delivered"]


def test_an_address_that_is_no_longer_allowed_is_not_called(ring, endpoint, receiver, settings):
    endpoint("bells")
    settings.ALLOWED_ADDRESSES = []
    ring()
    assert not receiver.got
    assert "not a public address" in WebhookMessage.objects.get().attempts[0]["outcome"]


def test_a_hanging_receiver_takes_one_worker_and_holds_nobody_up(office, ring, endpoint, receiver):
    hanging, released = endpoint("bells", name="hanging"), threading.Event()
    receiver.answers = [lambda: released.wait(20) and ("", 204)]
    ring(work=False)
    office.run(office.queued()[0])
    [sender] = office.queued()
    with ThreadPoolExecutor() as pool:
        pool.submit(together, office, lambda: sending.send(sender.event.payload))
        eventually(lambda: receiver.got)
        healthy = endpoint("bells")
        for _ in range(5):
            ring()
        assert (len(healthy.heard()), len(hanging.heard())) == (5, 1)
        released.set()
    assert len(hanging.heard()) == 6
