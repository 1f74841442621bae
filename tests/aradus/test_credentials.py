from datetime import timedelta

import pytest
from django.utils import timezone

from aradus.errors import Forbidden
from aradus.tenancy import credentials
from aradus.tenancy.actors import Role
from aradus.tenancy.models import ApiToken, SignInLink
from tests.support.office import OutsideClient
from tests.support.races import together


def status_with(token):
    return OutsideClient(headers={"Authorization": f"Bearer {token}"}).get("/v1/bills").status_code


def test_a_token_is_stored_only_as_a_hash_and_can_be_revoked(office):
    token = credentials.create_token(actor=office.admin, name="ERP", role=Role.VIEWER)
    assert token[-48:] not in str(list(ApiToken.objects.values()))
    assert status_with(token) == 200
    ApiToken.objects.update(revoked_at=timezone.now())
    assert status_with(token) == 401


def test_a_token_with_another_organizations_id_is_worthless(offices):
    first, second = offices
    with first.entered():
        token = credentials.create_token(actor=first.admin, name="ERP", role=Role.ADMIN)
    assert status_with(token.replace(first.organization.id.hex, second.organization.id.hex)) == 401


def test_only_an_admin_makes_tokens(office):
    with pytest.raises(Forbidden):
        credentials.create_token(actor=office.member(Role.REVIEWER).actor, name="Mine", role=Role.ADMIN)


def test_a_link_signs_in_once(office):
    link = credentials.create_link(actor=office.admin, user=office.membership.user)
    assert b"Nothing is waiting" in OutsideClient().get(link, follow=True).content
    assert b"has expired or has been used" in OutsideClient().get(link, follow=True).content


def test_a_link_opened_twice_at_once_signs_in_once(office):
    secret = credentials.create_link(actor=office.admin, user=office.membership.user).rpartition("/")[2]
    links = together(office, *[lambda: credentials.use_link(secret)] * 4)
    assert [link.user for link in links if link] == [office.membership.user]


def test_an_old_link_signs_nobody_in(office):
    link = credentials.create_link(actor=office.admin, user=office.membership.user)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert OutsideClient().get(link).url == "/login/"
