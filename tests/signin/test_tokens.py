import re
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from aradus.api.scopes import SCOPES
from aradus.tenancy import credentials
from aradus.tenancy.models import ApiToken
from tests.support.addresses import routes
from tests.support.commands import command
from tests.support.office import OutsideClient
from tests.support.races import together


def holder(office, *arguments):
    return OutsideClient(
        headers={"Authorization": f"Bearer {command('create_token', office, *arguments).strip()}"}
    )


def hold_the_minute():
    """Or the count would start again if the test happened to span the turn of one."""
    ApiToken.objects.update(used_at=timezone.now() + timedelta(minutes=5))


@pytest.mark.parametrize(
    ("scopes", "method", "path", "status"),
    [
        ("bills", "get", "/v1/bills", 200),
        ("bills", "get", "/v1/parties", 403),
        ("bills parties", "get", "/v1/parties", 200),
        ("bills", "get", "/v1/bills-and-more", 403),
        ("upload", "post", "/v1/extractions", 400),
        ("upload", "get", "/v1/extractions", 403),
    ],
)
def test_a_token_reaches_only_its_scopes(office, scopes, method, path, status):
    answer = getattr(holder(office, *(f"--scope={each}" for each in scopes.split())), method)(path)
    assert answer.status_code == status
    assert (answer.json().get("code") == "out_of_scope") == (status == 403)


def test_every_call_lies_in_one_scope():
    for route in routes():
        if route.startswith("/v1/") and route != "/v1/openapi.json":
            assert sum(bool(re.match(each, f"GET {route}")) for each in SCOPES.values()) == 1, route


def test_a_token_expires(office):
    client = holder(office, "--days", 2)
    for status in (200, 401):
        ApiToken.objects.update(expires_at=F("expires_at") - timedelta(days=1))
        answer = client.get("/v1/bills")
        assert answer.status_code == status
    assert answer.json()["code"] == "token_expired"


@pytest.mark.parametrize("option", ["--days=0", "--days=99999999", "--calls-a-minute=0"])
def test_impossible_terms_are_refused(office, option):
    assert command("create_token", office, option).startswith("Error: A token lasts 1 to")


def test_a_token_over_its_rate_is_told_when_to_come_back(office):
    client, other = holder(office, "--calls-a-minute", 2), office.api()
    hold_the_minute()
    *_, refused = answers = [client.get("/v1/bills") for _ in range(3)]
    assert [each.status_code for each in answers] == [200, 200, 429]
    assert (refused["Content-Type"], refused.json()["code"]) == ("application/problem+json", "throttled")
    assert 1 <= int(refused["Retry-After"]) <= 60
    assert other.get("/v1/bills").status_code == 200
    ApiToken.objects.update(used_at=timezone.now() - timedelta(minutes=1))
    assert client.get("/v1/bills").status_code == 200


def test_calls_at_once_are_each_counted(office):
    use = partial(
        credentials.use_token, credentials.create_token(actor=office.admin, name="ERP", role="viewer")
    )
    hold_the_minute()
    assert sorted(each.calls for each in together(office, *[use] * 6)) == [1, 2, 3, 4, 5, 6]


def test_checking_and_counting_is_one_query_that_leaves_later_writes_durable(office):
    secret = credentials.create_token(actor=office.admin, name="ERP", role="viewer")
    with CaptureQueriesContext(connection) as queries:
        assert credentials.use_token(secret).set_config == "off"
    assert len(queries) == 1
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW synchronous_commit").fetchone() == ("on",)
