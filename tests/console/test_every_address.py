"""Every route, as each role, as another organization and signed out, and with values that no page would send.

A new route is covered by itself. One with a new kind of id needs a record in `furnish`.
"""

import re
from contextlib import suppress
from urllib.parse import urlencode, urljoin, urlsplit

import lxml.etree
import lxml.html
import pytest
from hypothesis import strategies as st

from aradus.tenancy.actors import Role
from tests.support import fuzzing
from tests.support.addresses import filled, furnish, routes
from tests.support.office import Office, OutsideClient
from tests.support.requesting import traceless, unframed

NAME = "Kept secret <i>here</i>"
LEFT_OUT = ("/logout/",)
ROLES = (Role.REVIEWER, Role.APPROVER, Role.VIEWER)
UNREAD = {"csrfmiddlewaretoken", "_popup", "_to_field", "_facets", None}
"""Django looks for these everywhere."""
PUBLIC = ("/healthz", "/v1/openapi.json", "/login/", "/sign-in/", "/join/", "/hooks/", "/account/")
PLAUSIBLE = {"reason": "Why", "name": "New", "text": "Note", "amount": "1", "paid_on": "2026-04-01"}
PLAUSIBLE |= {"email": "new@example.com", "role": "reviewer", "action": "delete", "comment": "Note"}

SETTINGS = (
    r"^/(connections|policies|document-types|approval-limits|settlement/cod|aradus/membership|pipeline/modelcall)"
    r"|/erp/(companies|export-batches/columns|integrations/[^/]+/(mode)?$)|/party/[^/]+/(merge|accounts/new)"
)
"""What only an admin may see."""
EDITING = (
    r"/(new|edit|correct|revise|follow|allocate|place|book)/$|/(contacts|vessel|lines|exchangerate)/[^/]+/$"
    r"|^/aradus/(import/[^e]|dispatch)|/paperless/"
)
"""What a reviewer may see too. Every member may see the rest."""
WRITERS = {
    rf"{SETTINGS}|^/pipeline/(hold|layout|pause)/|/callback-secret": (),
    r"/approve|/reject|^/settlement/bill/[^/]+/match/": (Role.APPROVER,),
    r"/payments|/bills/[^/]+/(dispute|hold|void)|/do/|/comments/|/take/": (Role.REVIEWER, Role.APPROVER),
    "": (Role.REVIEWER,),
}
"""Who besides an admin may write. The first that matches counts."""


def through(console, api):
    def send(method, address, values=()):
        in_api = address.startswith("/v1/")
        client = getattr(api if in_api else console, method)
        if method == "get":
            response = client(address, query_params=_encoded(values))
        elif in_api:
            response = client(address, values, content_type="application/json")
        else:
            response = client(
                address, urlencode(_encoded(values)), content_type="application/x-www-form-urlencoded"
            )
        response.body = response.getvalue().decode(errors="replace")
        is_unconnected = response.status_code == 503 and re.search("/paperless/|/healthz", address)
        assert response.status_code < 500 or is_unconnected, address
        return response

    return send


def _encoded(values):
    return {name: str(value).encode(errors="surrogatepass") for name, value in dict(values).items()}


def as_member(office, role=Role.ADMIN):
    return through(office.console(role), office.api(role))


def forms_on(page, address):
    """Where each form posts to, and what it would send as it stands."""
    with suppress(lxml.etree.ParserError):
        for form in lxml.html.fromstring(page.body).forms if "html" in page.get("Content-Type", "") else ():
            if form.method == "POST" or form.get("hx-post"):
                target = urljoin(address, form.get("hx-post") or form.get("action", ""))
                yield urlsplit(target).path, {name: value for name, value in form.form_values() if value}


@pytest.fixture(scope="module")
def owner_office(database):
    office = Office()
    with office.entered():
        office.ids = furnish(office, NAME)
    with traceless(), unframed():
        yield office


@pytest.fixture(scope="module")
def pages(owner_office):
    """The admin's answer to a GET of every address."""
    send = as_member(owner_office)
    addresses = [
        each for route in routes() if route not in LEFT_OUT for each in filled(route, owner_office.ids)
    ]
    return {address: send("get", address) for address in addresses}


@pytest.fixture(scope="module")
def posts(owner_office, pages):
    """Every other request that an address takes, filled in as its form is, with the admin's answer."""
    send, found = as_member(owner_office), []
    forms = {target: values for address, page in pages.items() for target, values in forms_on(page, address)}
    for address, page in pages.items():
        values = PLAUSIBLE | {"item": str(owner_office.ids["workitem"])} | forms.get(address, {})
        for method in re.findall("post|put|patch|delete", page.get("Allow", "POST").lower()):
            answer = send(method, address, values)
            # A page that only shows something takes a POST for a GET.
            if answer.written or answer.asked - page.asked or answer.status_code != page.status_code:
                found.append(((method, address, values), answer))
    assert sum(bool(answer.written) for _, answer in found) > 80
    return found


def test_looking_changes_nothing_and_shows_markup_as_text(pages):
    html = {address: page.body for address, page in pages.items() if "html" in page.get("Content-Type", "")}
    assert sum("Kept secret &lt;i&gt;" in body for body in html.values()) > 20
    assert not [address for address, body in html.items() if "<i>here" in body]
    assert not [address for address, page in pages.items() if page.written]


@pytest.mark.parametrize("role", ROLES)
def test_each_role_sees_what_it_may_and_no_more(owner_office, pages, role):
    send, wrong = as_member(owner_office, role), {}
    for address, page in pages.items():
        is_barred = re.search(SETTINGS, address) or (role != Role.REVIEWER and re.search(EDITING, address))
        status = send("get", address).status_code
        if status in (200, 503) if is_barred else status != page.status_code:
            wrong[address] = status
    assert not wrong


@pytest.mark.parametrize("role", ROLES)
def test_each_role_writes_what_it_may_and_no_more(owner_office, posts, role):
    send, wrong = as_member(owner_office, role), []
    for request, answer in posts:
        may = role in next(roles for pattern, roles in WRITERS.items() if re.search(pattern, request[1]))
        if bool(send(*request).written) != bool(may and answer.written):
            wrong.append(request[:2])
    assert not wrong


def test_another_organization_sees_and_changes_nothing(owner_office, pages, posts):
    send, ids = as_member(Office()), [str(each) for each in owner_office.ids.values()]
    theirs = [address for address in pages if any(each in address for each in ids)]
    assert not [each for each in theirs if send("get", each).status_code not in (404, 405)]
    for request, owners in (each for each in posts if each[0][1] in theirs):
        # The body may be judged before the id.
        answer, expected = send(*request), (404, 400) if owners.status_code == 400 else (404,)
        assert (answer.status_code in expected, answer.written) == (True, []), request
    for address in pages.keys() - theirs:
        body = send("get", address).body
        assert not [each for each in ("Kept secret", "Alder Pack", *ids) if each in body], address


def test_everything_needs_a_sign_in(pages, posts):
    send = through(OutsideClient(), OutsideClient())
    for request in [*(("get", each) for each in pages), *(each for each, _ in posts)]:
        answer = send(*request)
        assert not answer.written, request
        assert "Kept secret" not in answer.body, request
        if not request[1].startswith(PUBLIC):
            assert answer.status_code == 401 or answer["Location"].startswith("/login/"), request


def test_junk_in_a_query_or_a_form_is_never_a_server_error(owner_office, pages, posts):
    """It goes into what each view was seen to read, and what its page links to: first all, then a few at a time."""
    send, requests = as_member(owner_office), []
    for address, page in pages.items():
        linked = re.findall(r'href="\?(\w+)=', page.body)
        if names := page.asked.union(linked) - UNREAD:
            requests.append(("get", address, {}, sorted(names)))
    for request, answer in posts:
        if not request[1].startswith("/v1/") and (names := answer.asked - UNREAD):
            requests.append((*request, sorted(names)))
    assert len(requests) > 150
    everywhere = [(*each[:2], each[2] | dict.fromkeys(each[3], "²")) for each in requests]

    def spoiled(random):
        method, address, values, names = random.choice(requests)
        odd = {
            name: fuzzing.odd(random, values.get(name) or like(name)) for name in fuzzing.some(random, names)
        }
        return method, address, values | odd

    def like(name):
        return "2026-01-01" if re.search("_on$|day|date|until|_by$|from", name) else "1"

    def post(request):
        send(*request)

    found = fuzzing.faults(post, st.sampled_from(everywhere), len(everywhere))
    fuzzing.report(found + fuzzing.faults(post, fuzzing.made_by(spoiled), 60))
