"""Slack and WhatsApp call Aradus, and are called by it, over HTTP on loopback."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.test import override_settings
from flask import Flask, request

from aradus.connectors import operations as connections
from aradus.errors import Refused
from aradus.outbox import events
from aradus.outbox.models import Dispatch
from intake import files
from intake.models import Delivery, Message
from pipeline.channels import chats
from pipeline.inbox.models import WorkItem
from tests.support.chats import NUMBER, SECRET, TOKEN, Slack, WhatsApp
from tests.support.mail import archive
from tests.support.office import pdf
from tests.support.races import together
from tests.support.standins import connect, serving

INVOICE, OTHER = pdf(), pdf(number="INV-2002")
only_slack = pytest.mark.parametrize("chat", [Slack], indirect=True)
only_whatsapp = pytest.mark.parametrize("chat", [WhatsApp], indirect=True)


@pytest.fixture(params=[Slack, WhatsApp])
def chat(request, office, site):
    chat = request.param(site)
    with serving(chat.app) as chat.url, override_settings(PUBLIC_URL="https://aradus.test"):
        options = {"secret": SECRET, "token": TOKEN, "phone_number_id": NUMBER, "verify_token": "open up"}
        chat.connection = connect(
            office, request.param.__name__.lower(), address=f"{chat.url}/api", **options
        )
        chat.hook = chat.connection.webhook_path
        yield chat


def turn(office):
    """Runs the chat's jobs that wait, without waiting for their time. The files are left unread."""
    waiting = list(Dispatch.objects.filter(event__topic=chats.POSTED).exclude(status="done"))
    events.enqueue(waiting)
    for each in waiting:
        office.run(each)
    return len(waiting)


def failures():
    return list(WorkItem.objects.exclude(failure="").order_by("id").values_list("failure", flat=True))


def test_a_file_becomes_a_document_and_its_sender_gets_the_link(office, chat):
    assert chat.send(chat.sharing(INVOICE)).status_code == 200
    assert Message.objects.get().unpacked_at is None
    office.work()
    item, message = WorkItem.objects.get(), Message.objects.get()
    assert (item.number, item.delivery.channel, item.delivery.message) == ("INV-1001", "chat", message)
    assert message.sent_by in ("Sam Buyer <U01>", "Sam Buyer <+447700900123>")
    (reply,) = chat.replies
    assert reply["text"] == f"Received 1 file. https://aradus.test/pipeline/workitem/{item.id}/"
    assert "Sam Buyer" in office.console().get(f"/intake/message/{message.id}/").text


def test_the_same_webhook_five_times_at_once_gives_one_delivery_and_one_reply(office, chat):
    body = chat.sharing(INVOICE)
    with ThreadPoolExecutor(5) as pool:
        assert {each.status_code for each in pool.map(chat.send, [body] * 5)} == {200}
    payload = Dispatch.objects.get(event__topic=chats.POSTED).event.payload
    assert together(office, *[lambda: chats.on_posted(payload)] * 3) == [None] * 3
    assert chat.send(body).status_code == 200
    turn(office)
    assert (Message.objects.count(), Delivery.objects.count(), len(chat.replies)) == (1, 1, 1)


def test_what_is_unsigned_malformed_or_unstored_is_not_acknowledged(chat, site, monkeypatch):
    assert chat.send(chat.sharing(INVOICE), secret="open up").status_code == 401
    assert site.post(chat.hook, json=chat.sharing(INVOICE)).status_code == 401
    assert chat.send([1]).status_code == 400
    monkeypatch.setattr(files.default_storage, "save", lambda *_: 1 / 0)
    assert chat.send(chat.sharing(INVOICE)).status_code == 503
    assert not Message.objects.exists()


def test_the_connection_is_tested_and_files_wait_for_a_token_that_works(office, chat):
    assert connections.test(actor=office.admin, connection=chat.connection).startswith("Signed in")
    chat.token = "renewed"
    with pytest.raises(Refused, match="refused the token"):
        connections.test(actor=office.admin, connection=chat.connection)
    chat.send(chat.sharing(INVOICE))
    assert [turn(office) for _ in range(4)] == [1] * 4
    assert not WorkItem.objects.exists()
    chat.token = TOKEN
    turn(office)
    assert files.original(Delivery.objects.get().artifact) == INVOICE


def test_a_file_that_never_comes_fails_in_the_inbox(office, chat):
    chat.send(chat.sharing(503))
    while turn(office):
        pass
    assert failures() == ["The file could not be fetched. 127.0.0.1 answered 503 Service Unavailable."]
    assert chat.replies[0]["text"].startswith("No document was received. 1 could not be taken in")


@pytest.mark.parametrize(("fault", "replies"), [(429, 1), ("cut", 1), (400, 0)])
@only_whatsapp
def test_a_reply_is_sent_again_only_if_it_surely_did_not_arrive(office, chat, fault, replies):
    chat.reply_faults = [fault]
    chat.send(chat.sharing(INVOICE))
    while turn(office):
        pass
    assert (len(chat.replies), Delivery.objects.count(), failures()) == (replies, 1, [])


@only_slack
def test_slack_has_its_handshake_and_refuses_an_old_signature(chat):
    challenge = {"type": "url_verification", "challenge": "abc123"}
    assert chat.send(challenge).text == "abc123"
    assert chat.send(challenge, secret="wrong").status_code == 401
    assert chat.send(chat.sharing(INVOICE), age=310).status_code == 401
    assert chat.send({"type": "app_rate_limited"}).status_code == 200


@only_slack
def test_one_upload_in_slack_is_taken_once_whatever_events_it_raises(office, chat):
    shared = chat.sharing({"id": chat.hold(INVOICE), "file_access": "check_file_info"}, thread_ts="17.1")
    for change in ({}, {"type": "app_mention"}, {"type": "file_shared"}, {"text": "edited"}, {"files": []}):
        assert chat.send(shared | {"event": shared["event"] | change}).status_code == 200
    turn(office)
    assert files.original(Delivery.objects.get().artifact) == INVOICE
    assert [(each["channel"], each["thread_ts"]) for each in chat.replies] == [("C01", "17.1")]


@only_slack
def test_bad_files_stop_no_other_and_the_token_stays_with_slack(office, chat):
    elsewhere, seen = Flask(__name__), []
    elsewhere.get("/<name>")(lambda name: seen.append((name, request.headers.get("Authorization"))) or OTHER)
    with serving(elsewhere) as url:
        linked = {"id": "F1", "name": "drive.pdf", "url_private_download": f"{url}/linked"}
        chat.send(chat.sharing(404, 503, linked, f"{url}/moved", archive(("a.pdf", INVOICE))))
        assert [turn(office) for _ in range(4)] == [1, 1, 1, 0]
    assert set(seen) == {("moved", None)}
    assert [each[-20:] for each in failures()] == [
        "wered 404 Not Found.",
        "Service Unavailable.",
        "place outside Slack.",
    ]
    assert chat.replies[0]["text"].startswith("Received 2 files. 3 could not be taken in")


@only_slack
def test_the_test_names_a_missing_scope(office, chat):
    chat.scopes = "chat:write"
    with pytest.raises(Refused, match="Give the app files:read"):
        connections.test(actor=office.admin, connection=chat.connection)


@only_whatsapp
def test_whatsapp_has_its_handshake(chat, site):
    asked = {"hub.mode": "subscribe", "hub.verify_token": "open up", "hub.challenge": "<b>1158"}
    answer = site.get(chat.hook, params=asked)
    assert (answer.text, answer.headers["Content-Type"]) == ("<b>1158", "text/plain")
    assert site.get(chat.hook, params=asked | {"hub.verify_token": SECRET}).status_code == 403


@only_whatsapp
def test_a_batch_gives_each_of_our_numbers_files_once(office, chat):
    first, photo = chat.said(INVOICE), chat.said(OTHER, "image")
    del photo["from"]
    large = {"id": "wamid.large", "from": "447700900123", "type": "unsupported", "errors": [{"code": 131052}]}
    chat.send(chat.batch(first, {"id": "wamid.text", "from": "1", "type": "text", "text": {"body": "Hi"}}))
    chat.send(chat.batch(large, first, photo))
    chat.send(chat.batch(chat.said(INVOICE), number="5"))
    chat.expire = 1
    assert turn(office) == 3
    assert failures() == ["The file could not be fetched. It is larger than WhatsApp passes on."]
    assert (Delivery.objects.count(), [each["to"] for each in chat.replies]) == (3, ["447700900123"] * 2)
