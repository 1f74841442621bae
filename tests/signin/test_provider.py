"""OpenID Connect, from the sign-in page to the console, against a stand-in."""

import runpy

import httpx
import lxml.html
import pytest

from aradus.signin import settings as module
from aradus.tenancy.models import User
from tests.support.factories import UserFactory
from tests.support.people import is_in, visitor, with_app, with_password
from tests.support.provider import CLIENT, SECRET, provider
from tests.support.standins import serving


@pytest.fixture
def configure(settings, monkeypatch):
    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"ARADUS_OIDC_{name}", value)
        settings.SOCIALACCOUNT_PROVIDERS = runpy.run_path(module.__file__)["SOCIALACCOUNT_PROVIDERS"]

    return configure


@pytest.fixture
def standin(office, configure):
    with serving(app := provider()) as url:
        configure(ISSUER=url, CLIENT_ID=CLIENT, CLIENT_SECRET=SECRET, NAME="Marlow ID")
        app.claims = {"email": office.membership.user.email.upper(), "email_verified": True}
        yield app


def sign_in(client):
    (link,) = lxml.html.fromstring(client.get("/login/").text).xpath("//a[.='Sign in with Marlow ID']/@href")
    back = httpx.get(client.get(link).url, trust_env=False).headers["Location"]
    assert back.startswith("http://testserver/account/oidc/callback/?")
    return client.get(back, follow=True).text


def test_a_member_signs_in_through_the_provider(standin):
    assert "Nothing is waiting" in sign_in(visitor())


@pytest.mark.parametrize("who", ["unverified", "stranger", "former member"])
def test_the_provider_lets_nobody_else_in_and_makes_no_account(standin, who):
    others = {"stranger": "stranger@example.com", "former member": UserFactory().email}
    standin.claims |= {"email": others[who]} if who in others else {"email_verified": False}
    client, accounts = visitor(), User.objects.count()
    assert "No member has that address" in sign_in(client)
    assert not is_in(client)
    assert User.objects.count() == accounts


def test_the_operator_can_vouch_for_a_domain(standin, configure):
    del standin.claims["email_verified"]
    configure(DOMAINS="example.org")
    assert "No member has that address" in sign_in(visitor())
    configure(DOMAINS="example.org, example.com")
    assert "Nothing is waiting" in sign_in(visitor())


def test_a_token_for_another_client_is_refused(standin):
    standin.audience = "another"
    assert "did not work" in sign_in(visitor())


def test_the_provider_does_not_pass_the_second_factor(standin, office):
    with_app(office.membership.user)
    assert "enter an authenticator code" in sign_in(client := visitor())
    assert not is_in(client)


def test_only_a_password_from_before_the_address_was_proven_is_dropped(standin, office):
    for is_kept in (False, True):
        form = with_password(office.membership.user)
        sign_in(visitor())
        assert (visitor().post("/login/", form).status_code == 302) == is_kept


def test_a_provider_that_is_down_leaves_the_password_form(database, configure):
    with serving(provider()) as url:
        configure(ISSUER=f"{url}/gone")
        assert "did not work" in visitor().get("/account/oidc/", follow=True).text
