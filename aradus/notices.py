"""Mail that tells members what has come up for them, gathered into one message each quarter of an hour."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from aradus import mail
from aradus.outbox.events import Payload
from aradus.registry import Registry
from aradus.tenancy import members
from aradus.tenancy.actors import Actor
from aradus.tenancy.models import Membership

TOPIC = "notices.due"
EVERY = timedelta(minutes=15)
SETTLING = timedelta(minutes=1)
"""Longer than any transaction, so that what is stamped before the end of a period has been committed."""
LONGEST_LOOK_BACK = timedelta(days=3)
LISTED = 10


class Notice(NamedTuple):
    text: str
    path: str


@dataclass(frozen=True)
class NoticeSource:
    name: str
    """The heading above its notices."""
    find: Callable[[Actor, tuple[datetime, datetime], int], Iterable[Notice]]
    """For one member: up to so many things that came up in the period and still wait."""


notice_sources = Registry[NoticeSource]()


def send_all(payload: Payload) -> None:
    """A member's period is closed only after their mail has gone, so a failure delays news and loses none."""
    until = timezone.now() - SETTLING
    for member in members.members().filter(wants_mail=True, notified_until__lt=until - EVERY / 2):
        period = (max(member.notified_until, until - LONGEST_LOOK_BACK), until)
        if not member.user.email.endswith(".invalid") and (body := _body(member, period)):
            mail.send(member.user.email, f"Waiting for you at {member.organization}", body)
        members.members().filter(id=member.id).update(notified_until=until)


def _body(member: Membership, period: tuple[datetime, datetime]) -> str:
    sections = []
    for source in notice_sources:
        if found := list(source.find(member.actor, period, LISTED + 1)):
            lines = [
                f"- {' '.join(text.split())}\n  {settings.PUBLIC_URL}{path}" for text, path in found[:LISTED]
            ]
            sections.append("\n".join([source.name, *lines, *["- and more"] * (len(found) > LISTED)]))
    footer = f"To stop these messages: {settings.PUBLIC_URL}/organizations/"
    return "\n\n".join([*sections, footer]) if sections else ""
