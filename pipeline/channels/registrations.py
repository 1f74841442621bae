from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q

from aradus.connectors import operations as connections
from aradus.connectors.kinds import connectors
from aradus.console.home import FirstStep, first_steps
from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.console.search import Hit, SearchSource, search_sources
from aradus.demo import DemoPart, demo_parts
from aradus.outbox.clock import Recurring, recurring
from aradus.outbox.events import Subscriber, subscribers
from aradus.outbox.models import Queue
from intake.models import Delivery, Message
from pipeline.channels import chats, mailboxes, messages, paperless, webhooks
from pipeline.inbox.models import WorkItem

LOG = "admin:intake_message_changelist"
SEARCHED = 5000
"""The newest messages. The log's own search box reaches them all."""


def _find(text: str, most: int) -> Iterator[Hit]:
    newest = Message.objects.order_by("-id")
    matching = newest.filter(Q(subject__icontains=text) | Q(sender__icontains=text))
    for each in matching.filter(id__in=newest.values("id")[:SEARCHED])[:most]:
        yield Hit(each.title, each.get_absolute_url(), each.sent_by)


connectors.register(mailboxes.IMAP, *webhooks.PROVIDERS, *chats.CONNECTORS, paperless.CONNECTOR)
menu.register(MenuItem("Mail log", "mail", LOG, position=18))
panels.register(Panel("Message", WorkItem, "channels/_sender.html", lambda item: {"item": item}))
search_sources.register(SearchSource("Mail", _find))
demo_parts.register(DemoPart("pipeline.channels.demo.fill"))
first_steps.register(
    FirstStep(
        "Have invoices mailed in",
        LOG,
        lambda: Message.objects.filter(channel=Delivery.Channel.EMAIL).exists(),
        15,
    )
)
subscribers.register(
    Subscriber("Unpack a message", messages.STORED, messages.on_stored, on_give_up=messages.give_up),
    Subscriber("Read the mailboxes", mailboxes.DUE, mailboxes.poll_all, queue=Queue.OUTSIDE),
    Subscriber("Fetch a chat's files", chats.POSTED, chats.on_posted, Queue.OUTSIDE, chats.give_up),
    Subscriber("Follow the Paperless tag", paperless.DUE, paperless.follow, Queue.OUTSIDE),
)
recurring.register(
    Recurring(
        mailboxes.DUE, timedelta(seconds=45), lambda: connections.working(mailboxes.IMAP.name).exists()
    ),
    Recurring(paperless.DUE, timedelta(seconds=105), lambda: paperless.following().exists()),
)
