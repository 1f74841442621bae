"""The chat connectors. A message is stored before it is acknowledged; a worker fetches its files and replies."""

import json
from contextlib import suppress
from datetime import timedelta

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from aradus import locks
from aradus.api.paging import absolute
from aradus.connectors import operations as connections
from aradus.connectors.faults import NoAnswer, OutsideFault
from aradus.connectors.kinds import AddressField, Connector, SecretField
from aradus.connectors.models import Connection
from aradus.errors import Conflict, Refused
from aradus.outbox import events
from aradus.outbox.events import Payload
from intake import files
from intake.chat.service import Json, Post, Service
from intake.chat.slack import Slack
from intake.chat.whatsapp import WhatsApp
from intake.models import Delivery, Message
from intake.operations import Arrival, printable
from intake.parcels.parcel import Part
from pipeline.channels import messages

POSTED = "chat.posted"
SERVICES: dict[str, type[Service]] = {"slack": Slack, "whatsapp": WhatsApp}
WAITS = [timedelta(minutes=each) for each in (0.25, 2, 15, 60, 6 * 60, 24 * 60, 48 * 60)]
"""Before each further try at a message's files. Together they outlast a weekend with an expired token."""
WAITS_FOR_SIBLINGS = 2
"""So that one file does not hold up the others for long."""


class SlackForm(forms.Form):
    secret = SecretField(label="Signing secret", help_text="From the app's Basic Information.")
    token = SecretField(
        label="Bot token", help_text="With files:read and chat:write. With users:read, senders have names."
    )
    address = AddressField(label="API address", initial="https://slack.com/api")


class WhatsAppForm(forms.Form):
    phone_number_id = forms.RegexField(r"^[0-9]+$", help_text="From API Setup. It is not the number itself.")
    token = SecretField(label="Access token", help_text="A system user's, which need not expire.")
    secret = SecretField(label="App secret", help_text="From the app's basic settings.")
    verify_token = SecretField(help_text="Make one up, and give it to Meta with the webhook address.")
    address = AddressField(label="API address", initial="https://graph.facebook.com/v23.0")


def _service(connection: Connection) -> Service:
    return SERVICES[connection.kind](connection.options)


def _answer(request: HttpRequest, connection: Connection) -> HttpResponse:
    service = _service(connection)
    try:
        if handshake := service.verify(request):
            return handshake
        posted = [(each, service.post(each)) for each in service.messages(json.loads(request.body))]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refused(f"This is not what {service.label} sends.", code="invalid") from error
    for said, post in posted:
        with suppress(Conflict):  # It came before, with some detail changed.
            _store(connection, said, post)
    return HttpResponse()


@transaction.atomic
def _store(connection: Connection, said: Json, post: Post) -> None:
    content, key = json.dumps(said, indent=1).encode(), f"{connection.kind} {post.key}"
    message, is_new = messages.store(
        actor=messages.process(connection.name),
        arrival=Arrival(content, "message.json", Delivery.Channel.CHAT, key),
        is_authenticated=True,
        topic=POSTED,
        connection=str(connection.id),
        tries=0,
    )
    if is_new:
        subject = printable(post.text) or printable(", ".join(name for name, _ in post.files))
        Message.objects.filter(id=message.id).update(subject=subject, sender=printable(post.sender))


def on_posted(payload: Payload) -> None:
    connection = Connection.objects.get(id=payload["connection"])
    with locks.waiting("unpacking", payload["message"]):
        message = Message.objects.select_related("artifact").get(id=payload["message"])
        said = json.loads(files.original(message.artifact))
        if message.unpacked_at or _fetch(connection, message, said, payload):
            _reply(connection, message, said)


def _fetch(connection: Connection, message: Message, said: Json, payload: Payload) -> bool:
    """False if it is put off, because a file that failed may yet come."""
    listed = SERVICES[connection.kind](connection.settings).post(said).files
    fetched = [_file(connection, message, name, file) for name, file in listed]
    faults, tries = [each.fault for each in fetched if isinstance(each.fault, OutsideFault)], payload["tries"]
    is_all = len(faults) == len(fetched)
    if any(each.passing for each in faults) and tries < (len(WAITS) if is_all else WAITS_FOR_SIBLINGS):
        wait = max(WAITS[tries], *(min(each.retry_after, WAITS[-1]) for each in faults))
        events.emit_at(timezone.now() + wait, POSTED, **payload | {"tries": tries + 1})
        return False
    name = printable(_service(connection).sender_name(said)) if connection.is_on else ""
    # In one transaction, because another try might fetch other files than this one did.
    with transaction.atomic():
        Message.objects.filter(id=message.id).update(sender_name=name)
        messages.take_files(message, fetched)
    return True


def _file(connection: Connection, message: Message, name: str, file: Json) -> Part:
    try:
        if not connection.is_on:
            raise OutsideFault(f"The connection “{connection}” is turned off.", passing=True)
        with connections.using(connection):
            return Part(name, _service(connection).fetch(file))
    except OutsideFault as fault:
        return messages.not_fetched(name, fault, f"{message.key} {file.get('id')}")


def _reply(connection: Connection, message: Message, said: Json) -> None:
    """It is marked first, and unmarked only if it surely did not arrive, so that nobody is answered twice."""
    row = Message.objects.filter(id=message.id)
    if not connection.is_on or not row.filter(replied_at=None).update(replied_at=timezone.now()):
        return
    try:
        _service(connection).reply(said, _outcome(message))
    except OutsideFault as fault:
        if fault.passing and not isinstance(fault, NoAnswer):
            row.update(replied_at=None)
            raise
        Connection.objects.filter(id=connection.id).update(fault=f"A reply was not sent. {fault}")


def _outcome(message: Message) -> str:
    """It quotes nothing, since a file's name could mention people and the sender may be a stranger."""
    items = {each.item for each in message.attachments.select_related("item") if each.item}
    failed = sum(bool(each.failure) for each in items)
    taken, link = len(items) - failed, message.get_absolute_url()
    if len(items) == taken == 1:
        link = items.pop().get_absolute_url()
    said = f"Received {taken} file{pluralize(taken)}." if taken else "No document was received."
    if failed:
        said += f" {failed} could not be taken in; please send {pluralize(failed, 'it,them')} again."
    return f"{said} {absolute(None, link)}"


def give_up(payload: Payload, cause: str) -> None:
    """A reply that could not be sent loses nothing."""
    if Message.objects.filter(id=payload["message"], unpacked_at=None).exists():
        messages.give_up(payload, cause)


def _connector(name: str, description: str, form: type[forms.Form], steps: str) -> Connector:
    return Connector(
        name,
        SERVICES[name].label,
        "Channels",
        description,
        form,
        lambda connection: _service(connection).test(),
        _answer,
        webhook_help=steps,
    )


CONNECTORS = (
    _connector(
        "slack",
        "Takes the files that are shared with your Slack app, and replies in their thread.",
        SlackForm,
        "Under Event Subscriptions, make this the request URL and subscribe to message.channels, "
        "message.groups and message.im.",
    ),
    _connector(
        "whatsapp",
        "Takes the documents and photos that are sent to your WhatsApp Business number, and replies.",
        WhatsAppForm,
        "Under Configuration, make this the callback URL and subscribe to messages.",
    ),
)
