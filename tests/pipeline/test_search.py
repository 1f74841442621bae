from dataclasses import replace

import pytest
from django.db import connection

from pipeline.inbox import triage
from pipeline.reading.synthetic.content import SUPPLIER
from tests.support.office import Office, pdf


@pytest.fixture(scope="module")
def stocked(database):
    office = Office()
    with office.entered():
        office.record(pdf(notes=("Container MSKU 123456 5, shipped from Gdańsk",)))
        office.take_in(
            pdf(number="B-77", supplier=replace(SUPPLIER, name="Birch Ltd", tax_id=None), discount="9"),
            "b.pdf",
        )
    return office


def found(office, text):
    groups = office.console().get("/search/", {"q": text}).context["groups"]
    return {name: [hit.title for hit in hits] for name, hits, _ in groups}


@pytest.mark.parametrize(
    "text",
    [
        "INV-1001",
        "inv 1001",
        "1001",
        "552.00",
        "552,00",
        "MSKU1234565",
        "msku 123456 5",
        "gdansk",
        "alder carton",
    ],
)
def test_a_document_is_found_by_what_it_prints_however_that_is_typed(stocked, text):
    assert found(stocked, text)["Documents"] == ["Alder Packaging Ltd INV-1001"]


def test_bills_and_parties_are_found_too(stocked):
    assert found(stocked, "alder").keys() == {"Bills", "Documents", "Parties"}


@pytest.mark.parametrize("text", ["", "' | !a:* & (", "\\", "\x01", "zebra", "x" * 5000])
def test_any_text_is_only_text(stocked, text):
    assert found(stocked, text) == {}


def test_the_search_function_answers_only_for_the_current_tenant(stocked, offices):
    def matches():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM items_with_words('gdansk'::tsquery, 10)")
            return cursor.fetchone()[0]

    assert matches() == 0
    for office, count in ((offices[0], 0), (stocked, 1)):
        with office.entered():
            assert matches() == count


def test_what_is_in_the_trash_is_not_found(office):
    triage.delete(actor=office.admin, item_ids=[office.take_in(pdf()).id])
    assert found(office, "pallet") == {}
