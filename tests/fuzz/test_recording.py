"""Odd values that can be read are followed into the database, and back out on to pages."""

import re
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction

from aradus.errors import Refused
from aradus.imports.kinds import import_kinds
from aradus.outbox import events
from aradus.outbox.models import Dispatch
from pipeline.documents.types import document_types
from pipeline.reading import reader, schemas
from pipeline.reading.results import FieldReading, Reading
from pipeline.reading.values import dates
from pipeline.records.models import EvidenceBinding
from pipeline.tasks import operations as tasks
from settlement.models import Bill
from tests.fuzz import specimens
from tests.support import fuzzing, stated
from tests.support.addresses import routes
from tests.support.fuzzing import fuzz, made_by, spoiled_xml
from tests.support.importing import imported
from tests.support.office import Office, pdf
from tests.support.order_papers import order_ubl

EDGES = {
    "amount": ["0", "-1", fuzzing.SMALLEST, fuzzing.LARGEST, f"-{fuzzing.LARGEST}", "2147483648.5"],
    "date": [f"{dates.YEARS[0]}-01-01", f"{dates.YEARS[-1]}-12-31"],
    "currency": ["XXX", "JPY", "ZZZ"],
    "code": [
        "-",
        "0",
        "9" * 200,
        "ß" * 200,
        "ﷺ" * 200,
        "😀" * 200,
        "é " * 99 + "é",
        "{0}%\\",
        "²",
        "Net 999 EOM",
    ],
}
"""By kind of field: what the reader and review only just allow."""
USUAL = {
    "amount": "20",
    "date": "2026-03-04",
    "currency": "GBP",
    "code": "A-1",
    "name": "Alder Packaging Ltd",
}
USUAL |= dict.fromkeys(("buyer_name", "consignee_name"), "Marlow Trading Ltd")
USUAL |= {"order_number": "PO-7001", "order_numbers": "PO-7001", "container_numbers": stated.BOX}


class Desk(Office):
    """Has a bill and an order. A job's fault is raised, where a worker would try again and then give up."""

    def __init__(self):
        super().__init__()
        self.client, self.browser = self.api(), self.console()
        with self.entered():
            self.know_the_usual_parties()
            for each in order_ubl(), pdf():
                self.record(each)
            self.supplier = Bill.objects.get().counterparty

    def run(self, dispatch):
        Dispatch.objects.filter(id=dispatch.id).update(status="done")
        events.subscribers[dispatch.subscriber].handle(dispatch.event.payload)

    def settle(self, content):
        """Takes a file in and accepts whatever can be accepted. Then looks at the outcome."""
        item = self.take_in(content)
        for _ in range(10):
            if not any(map(self._accepts, self.questions(item))):
                break
        item.refresh_from_db()
        assert item.status == "submitted" or item.failure or self.questions(item)
        result = self.client.get(f"/v1/extractions/{item.id}").json()
        self.browser.get(result["review_url"])
        for record in EvidenceBinding.objects.filter(document__item=item):
            self.browser.get(record.business_object.get_absolute_url())

    def _accepts(self, task):
        try:
            tasks.resolve(actor=self.admin, task=task, action="accept", params={})
        except Refused:
            return False
        self.work()
        return True


@pytest.fixture(scope="module")
def shared_desk(database):
    return Desk()


@pytest.fixture
def desk(shared_desk):
    """Its records pile up, so that later inputs meet odd ones as revisions, twins and neighbours."""
    with shared_desk.entered():
        yield shared_desk


def test_any_e_invoice_ends_in_a_record_a_question_or_a_cause(desk):
    def document(random):
        number = f"N-{random.randrange(fuzzing.SCALE)}".encode()
        return spoiled_xml(random, re.sub(b"RE-5120|INV-1001", number, random.choice(specimens.XML)))

    fuzz(desk.settle, made_by(document), 3)


def stated_value(random, name, rule):
    kind = {"number": "amount", "codes": "code", "text": "code"}.get(rule["x-kind"], rule["x-kind"])
    if kind == "table":
        columns = rule["items"]["properties"].items()
        return [
            {key: stated_value(random, key, each) for key, each in columns}
            for _ in range(random.randrange(3))
        ]
    usual = USUAL.get(name) or USUAL.get(kind)
    usual = f"A-{random.randrange(fuzzing.SCALE)}" if usual == "A-1" else usual
    value = usual and random.choice([usual, usual, None, random.choice(EDGES.get(kind, EDGES["code"]))])
    return [value] * bool(value) if rule["x-kind"] == "codes" else value


def test_any_values_that_fit_a_schema_end_in_a_record_or_a_question(desk, monkeypatch):
    def values(random):
        name = random.choice([*list(schemas.TYPES)[:19], *["invoice"] * 5, "order", "freight_quote"])
        rules = schemas.properties_for(name)
        found = {key: stated_value(random, key, rule) for key, rule in rules.items()}
        needed = {key: USUAL.get(key) or USUAL[rules[key]["x-kind"]] for key in document_types[name].required}
        return found | {key: found[key] or each for key, each in needed.items()} | {"document_type": name}

    def settle(found):
        fields = {name: FieldReading(value, 1.0, False) for name, value in found.items()}
        monkeypatch.setattr(reader, "read_one", lambda *_: Reading((1, 1), fields))
        desk.settle(stated.paper("other"))

    fuzz(settle, made_by(values), 5)
    lists = [each for each in routes() if re.fullmatch(r"/v1/[a-z-]+|/home/|/\w+/\w+/", each)]
    for address in lists:
        (desk.client if address.startswith("/v1/") else desk.browser).get(address)


@pytest.mark.parametrize("kind", sorted(each.name for each in import_kinds))
def test_any_table_is_imported_or_its_faults_are_named(desk, kind):
    def take(content):
        with suppress(Refused), transaction.atomic():
            batch = imported(desk, kind, content)
            connection.check_constraints()
            transaction.set_rollback(True)
            return batch

    assert take(specimens.TABLES[kind]).outcomes
    fuzz(take, made_by(specimens.table, specimens.TABLES[kind]), 3)


def test_any_statement_is_checked_or_refused(desk):
    def check(content):
        address = f"/v1/parties/{desk.supplier.id}/statement-check"
        assert desk.client.post(address, {"file": SimpleUploadedFile("a", content)}).status_code in (
            200,
            400,
            413,
        )

    fuzz(check, made_by(specimens.table, specimens.TABLES["statement"]), 8)


@pytest.mark.filterwarnings("ignore:Do not use the `random` module")  # The mail library does, for boundaries.
def test_any_message_is_taken_in_or_refused(desk):
    def post(content):
        answer = desk.client.post("/v1/mail", content, content_type="message/rfc822")
        assert answer.status_code == 202 or answer.json()["code"] == "not_mail"

    fuzz(post, made_by(specimens.message), 8)
