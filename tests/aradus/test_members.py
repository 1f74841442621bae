from functools import partial

import pytest
from django.core import mail

from aradus import locks
from aradus.errors import Forbidden, Refused
from aradus.records import audit
from aradus.records import operations as records
from aradus.tenancy import members
from aradus.tenancy.actors import Role
from aradus.tenancy.models import Membership
from pipeline.inbox.models import WorkItem
from tests.support.office import OutsideClient
from tests.support.races import meet_before, together

NEW_ACCOUNT = {"name": "Sam Newcomer", "password": "a long walk by the harbour"}


def test_an_invitation_is_mailed_and_works_once(office, settings):
    settings.SENDS_MAIL = True
    office.console().post("/aradus/membership/invite/", {"email": "Once@Example.com", "role": "approver"})
    link = mail.outbox[-1].body.split()[-1]
    assert OutsideClient().post(link, NEW_ACCOUNT).url == "/"
    assert members.members().get(user__email="once@example.com").role == "approver"
    assert OutsideClient().post(link, NEW_ACCOUNT).url == "/login/"


def test_an_invitation_never_opens_an_existing_account(offices, office):
    theirs = offices[0].membership.user
    link = members.invite(actor=office.admin, email=theirs.email, role=Role.VIEWER)
    inviter = office.console()
    assert inviter.post(link, NEW_ACCOUNT).url.startswith("/login/")
    assert members.members().count() == 1

    assert offices[0].console().post(link).url == "/"
    assert members.members().count() == 2


def test_only_an_admin_manages_members(office):
    reviewer = office.member(Role.REVIEWER)
    with pytest.raises(Forbidden):
        members.invite(actor=reviewer.actor, email="friend@example.com", role=Role.ADMIN)
    with pytest.raises(Forbidden):
        members.set_role(actor=reviewer.actor, membership_id=reviewer.id, role=Role.ADMIN)
    assert office.console(Role.REVIEWER).get("/aradus/membership/").status_code == 403


def test_another_organizations_members_are_out_of_reach(offices, office):
    console, stranger = office.console(), offices[0].membership
    assert stranger.user.email not in console.get("/aradus/membership/").text
    assert console.post(f"/aradus/membership/{stranger.id}/", {"remove": ""}).status_code == 404
    console.post("/organizations/", {"organization": stranger.organization_id})
    assert console.session.get("organization") is None


def test_a_removed_member_loses_access_and_their_items_go_back(office):
    leaver = office.member(Role.REVIEWER)
    console = OutsideClient()
    console.force_login(leaver.user)
    records.insert(WorkItem(status="awaiting_review", assignee=leaver.user))
    members.remove(actor=office.admin, membership_id=leaver.id)
    office.work()
    assert console.get("/pipeline/workitem/").status_code == 302
    assert WorkItem.objects.get().assignee is None


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_two_admins_who_step_down_at_once_leave_one(office, monkeypatch, locked):
    admins = [office.membership, office.member(Role.ADMIN)]
    meet_before(monkeypatch, audit, "record")
    if not locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    outcomes = together(
        office,
        *(
            partial(members.set_role, actor=each.actor, membership_id=each.id, role=Role.VIEWER)
            for each in admins
        ),
    )
    left = Membership.objects.filter(organization=office.organization, role=Role.ADMIN).count()
    assert left == sum(isinstance(each, Refused) for each in outcomes) == int(locked)
