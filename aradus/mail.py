"""Outgoing mail, as plain text. With no server configured, nothing is sent."""

from django.conf import settings
from django.core.mail import send_mail


def send(to: str, subject: str, body: str) -> bool:
    """False if there is no mail server. Raises OSError if there is one and it fails."""
    if settings.SENDS_MAIL:
        send_mail(" ".join(subject.split()), body, None, [to])
    return bool(settings.SENDS_MAIL)
