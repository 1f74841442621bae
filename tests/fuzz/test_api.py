"""Schemathesis, in process: every call in the API's description, with input that fits it and input that does not."""

import re
from functools import partial

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from aradus.tenancy.actors import Role
from tests.fuzz.specimens import bodies
from tests.support import fuzzing
from tests.support.addresses import furnish
from tests.support.office import Office
from tests.support.requesting import traceless

CHECKS = [checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance]
LEFT_OUT = ("/v1/openapi.json", "/v1/mail")
"""The first takes no input, and the second has a target of its own."""
ALSO_CALLED = {"party": "counterparty forwarder into supplier means", "bill": "id", "freightquote": "quote"}
ALSO_CALLED |= {"freightrequest": "request", "shipment": "to instead_of", "lines": "budget_line"}
NEVER_RESOLVED = "file:none"


@pytest.fixture(scope="module")
def office(database):
    office = Office()
    with office.entered():
        ids = furnish(office, "Fuzzed")
    office.ids = ids | {name: ids[record] for record, names in ALSO_CALLED.items() for name in names.split()}
    office.headers = {
        role: {"Authorization": office.api(role).defaults["HTTP_AUTHORIZATION"]}
        for role in (Role.ADMIN, Role.VIEWER)
    }
    with traceless():
        yield office


def operations(office):
    description = office.api().get("/v1/openapi.json").json()
    for name, shape in description["components"]["schemas"].items():
        rules = shape.get("properties", {})
        if name.endswith("Request") and not any(each.get("readOnly") for each in rules.values()):
            narrow(rules, office.ids)
    for path in description["paths"].values():
        for operation in path.values():
            operation.pop("security", None)  # Or a third of the calls would only try a wrong token.
    schema = schemathesis.openapi.from_dict(description)
    schema.app = WSGIHandler()
    return [each.ok() for each in schema.get_all_operations() if each.ok().path not in LEFT_OUT]


def narrow(rules, ids):
    """To real ids, currencies and revisions, or hardly a body would get past them."""
    for name, rule in list(rules.items()):
        if name in ("currency", "base"):
            rule["enum"] = ["GBP", "USD", "JPY"]
        elif rule.get("format") == "uuid" and name in ids:
            rule["enum"] = [str(ids[name])]
        elif name == "entity":
            del rules[name]
        elif name == "revision" and "integer" in rule["type"]:
            rule["enum"] = [1, 2]


def cases(operation, ids):
    named = re.findall(r"([\w-]+)/\{(\w+)\}", operation.path)
    known = ids | {"schemas": "invoice_v4", "documents": 1}
    path = {name: str(known.get(word, 1)) for word, name in named}
    fitting, unfitting = (operation.as_strategy(mode, path_parameters=path) for mode in GenerationMode)
    has_input = operation.body or operation.query
    return (
        st.tuples(fitting | unfitting, st.randoms(use_true_random=True))
        if has_input
        else fitting.map(lambda case: (case, None))
    )


def call(office, drawn):
    case, random = drawn
    if case.media_type == "application/json" and isinstance(case.body, dict) and random.random() < 0.5:
        case.body = fuzzing.spoiled_json(random, case.body)
    if isinstance(case.body, dict):
        case.body |= dict.fromkeys(case.body.keys() & {"uri", "callback_url"}, NEVER_RESOLVED)
    response = case.call(headers=office.headers[Role.ADMIN])
    assert response.status_code < 500 or response.json()["code"] == "paperless_not_configured"
    case.validate_response(response, checks=CHECKS)
    if case.method != "GET" and response.status_code < 300 and not case.path.endswith("statement-check"):
        assert case.call(headers=office.headers[Role.VIEWER]).status_code == 403


def test_every_answer_is_as_described_and_none_is_a_server_error(office):
    faults = [
        f"{each.label}: {fault}"
        for each in operations(office)
        for fault in fuzzing.faults(partial(call, office), cases(each, office.ids), 1)
    ]
    fuzzing.report(faults)


def test_a_sound_body_with_odd_values_is_never_a_server_error(office):
    """For the calls whose rules no generated body gets past."""
    api, sound = office.api(), bodies(office.ids)

    def send(request):
        return api.post(f"/v1/{request[0]}", request[1], content_type="application/json")

    def spoiled(random):
        address, body = random.choice(sound)
        for _ in range(random.choice([1, 1, 2, 3])):
            body = fuzzing.spoiled_json(random, body)
        return address, body

    def post(request):
        assert send(request).status_code < 500

    fuzzing.fuzz(post, fuzzing.made_by(spoiled), 30)
    assert not [(each[0], answer.json()) for each in sound if (answer := send(each)).status_code >= 300]
