from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from aradus import notices
from aradus.outbox import clock
from aradus.outbox.models import Event
from aradus.registry import Registry
from aradus.tenancy import members
from aradus.tenancy.actors import Role
from pipeline.inbox import triage
from tests.support.office import pdf


@pytest.fixture
def post(office, settings, monkeypatch):
    """Sends what is due, and returns the bodies by member."""
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://aradus.example.com"
    monkeypatch.setattr(notices, "SETTLING", timedelta(0))
    monkeypatch.setattr(notices, "EVERY", timedelta(0))

    def send():
        mail.outbox = []
        notices.send_all({})
        names = {member.user.email: member.user.name for member in members.members()}
        return {names[message.to[0]]: message.body for message in mail.outbox}

    return send


def test_each_member_gets_one_mail_with_what_concerns_them_and_never_again(office, post):
    ana, _, _ = (
        office.member(*each) for each in ((Role.REVIEWER, "Ana"), (Role.APPROVER, "Ben"), (Role.VIEWER, "Cy"))
    )
    office.record(pdf())
    failures = [office.take_in(f"letter {number}".encode(), f"{number}.txt") for number in range(12)]
    triage.assign(actor=office.admin, item_ids=[failures[0].id], user_id=ana.user_id)

    sent = post()
    assert sent.keys() == {"Kim Clerk", "Ana", "Ben"}
    assert f"https://aradus.example.com/pipeline/workitem/{failures[0].id}/" in sent["Ana"]
    assert "Alder Packaging Ltd INV-1001: 552.00 GBP" in sent["Ben"]
    assert (sent["Kim Clerk"].count(".txt"), "and more" in sent["Kim Clerk"]) == (notices.LISTED, True)
    assert post() == {}


def test_news_waits_while_the_mail_server_is_down(office, post, monkeypatch):
    def refuse(*arguments):
        raise OSError

    office.take_in(b"letter")
    with monkeypatch.context() as patch:
        patch.setattr(notices.mail, "send", refuse)
        with pytest.raises(OSError):  # noqa: PT011
            post()
    assert post().keys() == {"Kim Clerk"}


def test_a_member_can_turn_the_mail_off(office, post):
    office.take_in(b"letter")
    office.console().post("/organizations/", {"mail": "off"})
    assert post() == {}


def test_a_recurring_event_comes_once_a_period(office, monkeypatch):
    monkeypatch.setattr(clock, "recurring", Registry())
    clock.recurring.register(clock.Recurring("hourly", timedelta(hours=1)))
    clock.tick()
    clock.tick()
    Event.objects.update(created_at=timezone.now() - timedelta(hours=2))
    clock.tick()
    assert Event.objects.count() == 2
