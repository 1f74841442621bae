from functools import partial
from unittest.mock import Mock

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.core import mail
from django.core.management import call_command

from aradus.records.models import AuditEvent
from aradus.signin.models import Throttle
from aradus.tenancy import credentials, members
from tests.support.factories import MembershipFactory, UserFactory
from tests.support.office import no_tenant
from tests.support.people import PASSWORD, code, is_in, visitor, with_app, with_password
from tests.support.races import together

NEW = {"password1": "another long walk", "password2": "another long walk"}
SECOND_STEP = "/account/two-factor/authenticate/"


@pytest.fixture
def user(office, settings):
    settings.SENDS_MAIL = True
    return office.membership.user


def sentences():
    return list(AuditEvent.objects.filter(action__startswith="account.").values_list("sentence", flat=True))


def reset_by_mail(client, user):
    client.post("/account/reset/", {"email": user.email})
    link = next(word for word in mail.outbox[-1].body.split() if word.startswith("http"))
    client.post(client.get(link).url, NEW)
    return link


def test_a_member_sets_a_password_and_signs_in_with_it(office, user):
    office.console().post("/account/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    client = visitor()
    client.post("/login/", {"login": user.email.upper(), "password": PASSWORD})
    assert is_in(client)
    client.post("/logout/")
    assert not is_in(client)
    assert sentences() == ["set a password"]


def test_someone_in_no_organization_is_told_so(database):
    answer = visitor().post("/login/", with_password(UserFactory()), follow=True)
    assert "You are not a member of any organization." in answer.text


def test_a_mailed_reset_works_once_and_ends_other_sessions(office, user):
    earlier, client = office.console(), visitor()
    link = reset_by_mail(client, user)
    assert "Bad Token" in visitor().get(link).text
    assert not is_in(earlier)
    client.post("/login/", {"login": user.email, "password": NEW["password1"]})
    assert is_in(client)
    assert sentences() == ["chose a new password by mail"]


def test_a_reset_does_not_tell_who_has_an_account(user, monkeypatch):
    monkeypatch.setattr("aradus.mail.send_mail", sending := Mock(side_effect=OSError))
    answers = {
        visitor().post("/account/reset/", {"email": each}).url for each in (user.email, "no@example.com")
    }
    assert answers == {"/account/reset/sent/"}
    assert sending.call_count == 1


def test_with_no_mail_server_a_reset_says_so(database):
    assert "This Aradus sends no mail." in visitor().get("/account/reset/", follow=True).text


@pytest.mark.parametrize("way", ["password", "link", "invitation", "reset"])
def test_no_way_in_passes_the_second_factor(offices, office, user, way):
    user = offices[0].membership.user if way == "invitation" else user
    client, form, secret = visitor(), with_password(user), with_app(user)
    if way == "invitation":
        client.post(members.invite(actor=office.admin, email=user.email, role="viewer"), {"name": "A"} | form)
    if way == "reset":
        reset_by_mail(client, user)
        form["password"] = NEW["password1"]
    if way == "link":
        assert client.get(credentials.create_link(actor=office.admin, user=user)).url == SECOND_STEP
    else:
        assert client.post("/login/", form).url == SECOND_STEP
    client.post(SECOND_STEP, {"code": "wrong"})
    assert not is_in(client)
    client.post(SECOND_STEP, {"code": code(secret)})
    assert is_in(client)


def test_a_code_works_once_and_its_secret_is_encrypted(user):
    form, secret = with_password(user), with_app(user)
    clients, now = (visitor(), visitor()), code(secret)
    for client in clients:
        client.post("/login/", form)
        client.post(SECOND_STEP, {"code": now})
    assert [is_in(each) for each in clients] == [True, False]
    assert secret not in str(Authenticator.objects.get(user=user).data)


def test_a_session_left_open_cannot_take_the_second_factor_off(office, user):
    form, secret, console = with_password(user), with_app(user), office.console()
    elsewhere = visitor()
    elsewhere.post("/login/", form)
    elsewhere.post(SECOND_STEP, {"code": code(secret)})
    assert "/account/confirm/" in console.post("/account/two-factor/totp/deactivate/").url
    assert elsewhere.post("/account/two-factor/totp/deactivate/").url == "/account/two-factor/"
    assert sentences() == ["turned two-factor sign-in off"]


def test_a_new_second_factor_ends_the_other_sessions(office):
    here, elsewhere, address = office.console(), office.console(), "/account/two-factor/totp/activate/"
    here.post(address, {"code": code(here.get(address).context["form"].secret)})
    assert (is_in(here), is_in(elsewhere)) == (True, False)


def test_an_admin_with_a_second_factor_can_require_one(office, user):
    admin, colleague = office.console(), office.console("viewer")
    admin.post("/aradus/membership/two-factor/", {"required": "on"})
    assert is_in(colleague)
    with_app(user)
    admin.post("/aradus/membership/two-factor/", {"required": "on"})
    assert colleague.get("/pipeline/workitem/").url == "/account/two-factor/totp/activate/"
    assert is_in(admin)
    assert office.api().get("/v1/bills").status_code == 200


@pytest.mark.parametrize("dry", [[], ["--dry-run"]])
def test_support_resets_a_lost_second_factor_in_every_organizations_history(offices, office, user, dry):
    MembershipFactory(user=user, organization=offices[0].organization)
    form, _, lost_phone = with_password(user), with_app(user), office.console()
    with no_tenant():
        call_command("reset_sign_in", user.email, "--two-factor", "--reason", "Phone lost", *dry)
        with offices[0].entered():
            assert sentences() == ([] if dry else [f"removed the second factor of {user.email}: Phone lost"])
    assert is_in(lost_phone) == bool(dry)
    assert visitor().post("/login/", form).url == (SECOND_STEP if dry else "/")


def test_guesses_at_once_from_many_addresses_share_five_attempts(office, user):
    form = with_password(user)
    guesses = [partial(visitor().post, "/login/", form | {"password": "guess"}) for _ in range(8)]
    assert sum("are not correct" in each.text for each in together(office, *guesses)) == 5
    assert "Too many failed" in visitor().post("/login/", form).text
    Throttle.objects.all().delete()  # No process remembers more than the database does.
    assert visitor().post("/login/", form).url == "/"


def test_guesses_at_the_code_are_throttled(user):
    client, secret = visitor(), with_app(user)
    client.post("/login/", with_password(user))
    for guess in ["wrong"] * 5 + [code(secret)]:
        client.post(SECOND_STEP, {"code": guess})
    assert not is_in(client)


@pytest.mark.parametrize(
    ("proxies", "forwarded", "status"),
    [(0, "198.51.100.{}", 429), (1, "198.51.100.{}", 200), (1, "198.51.100.{}, 203.0.113.9", 429)],
)
def test_only_a_declared_proxy_may_name_the_client(database, settings, proxies, forwarded, status):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT, settings.ACCOUNT_RATE_LIMITS = proxies, {"login": "1/m/ip"}
    client = visitor()
    answers = [client.post("/login/", headers={"X-Forwarded-For": forwarded.format(each)}) for each in (1, 2)]
    assert [each.status_code for each in answers] == [200, status]


def test_a_sign_in_clears_away_the_sessions_that_have_ended(office):
    ended, open_ = (office.console().session.session_key for _ in range(2))
    Session.objects.filter(pk=ended).update(expire_date="2020-01-01T00:00Z")
    office.console()
    assert list(Session.objects.filter(pk__in=[ended, open_]).values_list("pk", flat=True)) == [open_]
