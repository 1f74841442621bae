"""Every route, as each role, as another organization and signed out, and with values that no page would send.

A new route is covered by itself. One with a new kind of id needs a record in `furnish`.
"""

from contextlib import suppress

import lxml.etree
import lxml.html
import pytest
from django.conf import settings
from django.test import override_settings

from aradus.tenancy.actors import Role
from tests.support.addresses import filled, furnish, routes
from tests.support.office import Office, OutsideClient

NAME = "Kept secret <i>here</i>"
LEFT_OUT = ("/logout/",)
PUBLIC = ("/v1/openapi.json", "/login/", "/sign-in/", "/join/", "/hooks/", "/account/")
PLAUSIBLE = {"reason": "Why", "name": "New", "text": "Note", "amount": "1", "paid_on": "2026-04-01"}
PLAUSIBLE |= {"email": "new@example.com", "role": "reviewer", "action": "delete", "comment": "Note"}
PARAMETERS = (
    "action cell choice currency cursor days decision due_by entity from into kind limit next o "
    "organization p page q revision seen state status tab text ticked"
)
SETTINGS = (
    "/policies/",
    "/connections/",
    "/document-types/",
    "/approval-limits/",
    "/aradus/membership/",
    "/settlement/cod",
)
APPROVING = ("/approve", "/reject")
MASTER_DATA = ("/identity/", "/v1/parties", "/v1/products", "/settlement/budget/", "/coding/")


@pytest.fixture(scope="module")
def owner_office(database):
    office = Office()
    with office.entered():
        office.ids = furnish(office, NAME)
    office.addresses = [
        address for route in routes() if route not in LEFT_OUT for address in filled(route, office.ids)
    ]
    with override_settings(MIDDLEWARE=[*settings.MIDDLEWARE, "tests.support.addresses.undo_writes"]):
        yield office


def as_member(office, role=Role.ADMIN):
    return through(office.console(role), office.api(role))


def through(console, api):
    def send(method, address, data=None):
        in_api = address.startswith("/v1/")
        encoding = {"content_type": "application/json"} if in_api and method != "get" else {}
        response = getattr(api if in_api else console, method)(address, data, **encoding)
        response.body = response.getvalue().decode(errors="replace")
        assert response.status_code < 500 or (response.status_code == 503 and "/paperless/" in address), (
            address
        )
        return response

    return send


def form_on(response, address):
    with suppress(lxml.etree.ParserError):
        for form in lxml.html.fromstring(response.body).forms:
            if form.method == "POST" and form.get("action", "") in ("", address):
                return {name: value for name, value in form.form_values() if value}
    return {}


@pytest.fixture(scope="module")
def pages(owner_office):
    send = as_member(owner_office)
    return {address: send("get", address) for address in owner_office.addresses}


@pytest.fixture(scope="module")
def writes(owner_office, pages):
    """The requests by which an admin does change something."""
    send, found = as_member(owner_office), []
    for address, page in pages.items():
        is_html = "html" in page.get("Content-Type", "")
        body = (
            PLAUSIBLE
            | {"item": str(owner_office.ids["workitem"])}
            | (form_on(page, address) if is_html else {})
        )
        methods = ("post", "patch", "delete") if address.startswith("/v1/") else ("post",)
        found += [(each, address, body) for each in methods if send(each, address, body).written]
    assert len(found) > 50
    return found


def test_looking_changes_nothing_and_shows_markup_as_text(pages):
    html = {address: page.body for address, page in pages.items() if "html" in page.get("Content-Type", "")}
    assert sum("Kept secret &lt;i&gt;" in body for body in html.values()) > 20
    assert not [address for address, body in html.items() if "<i>here" in body]
    assert not [address for address, page in pages.items() if page.written]


@pytest.mark.parametrize(
    ("role", "barred"),
    [(Role.VIEWER, ("/",)), (Role.REVIEWER, SETTINGS + APPROVING), (Role.APPROVER, SETTINGS + MASTER_DATA)],
)
def test_nobody_writes_without_the_right(owner_office, writes, role, barred):
    send = as_member(owner_office, role)
    tried = [each for each in writes if any(part in each[1] for part in barred)]
    assert len(tried) > 10
    assert not [each[:2] for each in tried if send(*each).written]


def test_another_organization_sees_and_changes_nothing(owner_office, pages, writes):
    send, ids = as_member(Office()), [str(each) for each in owner_office.ids.values()]
    theirs = [address for address in pages if any(each in address for each in ids)]
    assert not [each for each in theirs if send("get", each).status_code not in (404, 405)]
    assert not [each[:2] for each in writes if each[1] in theirs and send(*each).status_code != 404]
    for address in pages.keys() - theirs:
        body = send("get", address).body
        assert not [each for each in ("Kept secret", "Alder Pack", *ids) if each in body], address


def test_everything_needs_a_sign_in(owner_office, writes):
    send = through(OutsideClient(), OutsideClient())
    for request in [*(("get", each) for each in owner_office.addresses), *writes]:
        if not request[1].startswith(PUBLIC):
            response = send(*request)
            assert response.status_code == 401 or response["Location"].startswith("/login/"), request


@pytest.mark.parametrize("junk", ["²", "\0"])
def test_junk_is_never_a_server_error(owner_office, pages, writes, junk):
    send, values = as_member(owner_office), dict.fromkeys(PARAMETERS.split(), junk)
    for address, page in pages.items():
        if address not in PUBLIC:
            send("get" if page.status_code == 200 else "post", address, values)
    assert send("get", "/settlement/bill/", {"state__exact": junk}).status_code in (200, 400)
    for method, address, body in writes:
        send(method, address, dict.fromkeys(body, junk))
