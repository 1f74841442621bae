"""The two connectors that receive messages, and the delivery log on their pages."""

from datetime import datetime

from django import forms
from django.http import HttpRequest
from django.template.loader import render_to_string
from uuid_utils.compat import uuid7

from aradus.connectors import http
from aradus.connectors.kinds import AddressField, Connector
from aradus.connectors.models import Connection
from aradus.webhooks import sending
from aradus.webhooks.models import WebhookMessage
from aradus.webhooks.publishing import CALLBACKS, ENDPOINT, body_of, published

SHOWN = 50


class Settings(forms.Form):
    address = AddressField()
    events = forms.MultipleChoiceField(
        label="Tell it about",
        choices=lambda: [(each.name, each.name.capitalize()) for each in published],
        initial=lambda: [each.name for each in published],
        widget=forms.CheckboxSelectMultiple,
    )


def _test(connection: Connection) -> str:
    body = body_of("webhook.test", {})
    answer = http.expect_success(sending.post(connection, connection.settings["address"], uuid7(), body))
    return f"It answered {answer.status_code} to a test message."


def _log(request: HttpRequest, connection: Connection) -> str:
    messages = WebhookMessage.objects.filter(connection=connection).defer("body").order_by("-id")
    only = request.GET.get("status", "")
    shown = list((messages.filter(status=only) if only in WebhookMessage.Status.values else messages)[:SHOWN])
    for attempt in (attempt for each in shown for attempt in each.attempts):
        attempt["at"] = datetime.fromisoformat(attempt["at"])
    context = {
        "connection": connection,
        "secret": sending.secret_of(connection),
        "log": shown,
        "only": only,
        "tabs": [("", "Latest"), *WebhookMessage.Status.choices],
        "failed": messages.filter(status=WebhookMessage.Status.FAILED).count(),
    }
    return render_to_string("webhooks/_log.html", context, request)


CONNECTORS = (
    Connector(
        ENDPOINT,
        "Webhook",
        "Notifications",
        "Posts a signed message to an address of yours when a record changes.",
        Settings,
        _test,
        panel=_log,
    ),
    Connector(
        CALLBACKS,
        "API callbacks",
        "Notifications",
        "The signing secret and the log of results that go to a callback_url.",
        forms.Form,
        lambda connection: "Each upload gives its own address, so there is none to test.",
        is_single=True,
        panel=_log,
    ),
)
