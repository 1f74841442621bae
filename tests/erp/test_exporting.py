import csv
import io
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from django import db
from django.core.management import CommandError, call_command
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from aradus import locks
from aradus.connectors import operations as connections
from aradus.errors import Conflict, Forbidden
from aradus.tenancy.actors import Actor, ActorType
from erp.exporting import columns, operations, queries
from erp.exporting.models import ExportBatch
from erp.operations import map_company
from erp.queries import sendable_bills
from pipeline.reading.synthetic import Line
from settlement.approvals import approving
from settlement.coding import chart
from settlement.coding.operations import Entered, code_bill
from settlement.costing import posting
from settlement.models import Bill
from settlement.recording import merging
from tests.support.bills import approve, fresh, typed_bill
from tests.support.books import Books
from tests.support.erp import Synced
from tests.support.office import pdf
from tests.support.races import meet_before, together

TODAY = date.today()


@pytest.fixture
def approved(office):
    """Makes approved bills in an office with no chart of accounts."""
    office.know_the_usual_parties()
    return lambda *given, **values: approve(office, typed_bill(office, *given, **values))


def export(office, **options):
    return operations.export(actor=office.admin, **{"suffix": "csv"} | options)


def table(batch, *names):
    return [
        tuple(row[name] for name in names)
        for row in csv.DictReader(io.StringIO(batch.content.decode("utf-8-sig")))
    ]


def test_a_bill_waits_for_its_coding_and_its_rows_add_up_to_it(office):
    books = Books(office)
    bill = approve(office, books.bill(Line("=Wrap", 1, "100.01"), Line("Cartons", 1, "50")))
    with pytest.raises(Conflict, match="not fully coded"):
        export(office)
    shares = [(1, "33.33", "5000", "V20", "N"), (1, "66.68", "5100", "V20", "S"), (2, "", "6100", "", "")]
    code_bill(actor=office.admin, bill=bill, entered=[Entered(*each) for each in shares])
    chart.save_rule(actor=office.admin, entity=None, account="6100", tax_code="V20", cost_centre="")
    typed_bill(office, "CN-1", "12", tax=Decimal(2), document_type="credit_note", original_number="T-1")
    assert table(
        export(office), "Number", "For invoice", "Description", "Account", "Cost centre", "Net", "Gross"
    ) == [
        ("T-1", "", "'=Wrap", "5000", "N", "33.33", "40.00"),
        ("T-1", "", "'=Wrap", "5100", "S", "66.68", "80.01"),
        ("T-1", "", "Cartons", "6100", "", "50.00", "60.00"),
        ("CN-1", "T-1", "The whole bill", "6100", "", "-10.00", "-12.00"),
    ]
    assert list(posting.unposted(TODAY)) == []


def test_only_what_is_approved_and_in_no_accounts_is_exported(office, approved):
    approved("YES")
    typed_bill(office, "UNAPPROVED")
    typed_bill(office, "ITS-NOTE", "5", document_type="credit_note", original_number="UNAPPROVED")
    typed_bill(office, "PROFORMA", document_type="proforma_invoice")
    approved("IMPORTED", actor=Actor(ActorType.IMPORT, "An import", "admin"))
    approved("LATER", invoice_date=date(2026, 4, 1))
    approving.stop(actor=office.admin, bill=approved("HELD"), how=Bill.State.ON_HOLD, reason="Damaged")
    posting.mark_posted(actor=office.admin, bill=approved("KEYED"), posted_on=TODAY)
    with pytest.raises(Forbidden):
        operations.export(actor=office.member("viewer").actor, suffix="csv")
    assert table(export(office, until=date(2026, 3, 31)), "Number") == [("YES",)]


def test_a_bill_is_not_exported_again_when_it_is_revised_unmarked_or_merged(office, approved):
    office.record(pdf())
    revised, unmarked, merged = approve(office, Bill.objects.get()), approved("A"), approved("B", "7")
    export(office)
    office.record(pdf(lines=(Line("Pallet wrap, clear", 30, "12.50"),), revision_marker="Revision 2"))
    approve(office, fresh(revised))
    posting.mark_posted(actor=office.admin, bill=unmarked, posted_on=None)
    survivor = approved("C", "7")
    merging.merge(actor=office.admin, bill=merged, other=survivor)
    assert fresh(survivor).state == "approved"
    assert survivor not in sendable_bills()
    with pytest.raises(Conflict, match="No approved bill is waiting"):
        export(office)
    assert "not exported again" in office.console().get(f"/settlement/bill/{revised.id}/").text
    assert {each.bill for each in queries.changed()} == {revised, merged}
    posting.mark_posted(actor=office.admin, bill=revised, posted_on=TODAY)
    assert [each.bill for each in queries.changed()] == [merged]


def test_an_erp_and_a_batch_never_both_get_a_bill(office, central, approved):
    exported = approved("FILE")
    export(office)
    posting.mark_posted(actor=office.admin, bill=exported, posted_on=None)
    synced, connection = Synced(office, central), central.connect(office)
    connections.test(**synced.by, connection=connection)
    map_company(**synced.by, company=synced.erp.companies.get(), entity=exported.entity)
    chart.save_rule(**synced.by, entity=exported.entity, account="6100", tax_code="", cost_centre="")
    synced.certify()
    approved("ERP", "120", tax=Decimal(20))
    assert not queries.waiting()
    synced.set_mode("live")
    approved("AFTER", "12", tax=Decimal(2))
    connections.remove(actor=office.admin, connection=connection)
    assert ([each.number for each in central.documents()], table(export(office), "Number")) == (
        ["ERP"],
        [("AFTER",)],
    )


@pytest.mark.parametrize(("is_locked", "failure"), [(True, Conflict), (False, db.IntegrityError)])
def test_two_people_who_export_at_once_get_each_bill_once(office, approved, monkeypatch, is_locked, failure):
    approved("A"), approved("B", "7")
    if not is_locked:
        monkeypatch.setattr(locks, "hold", lambda *name: None)
    meet_before(monkeypatch, columns, "write")
    outcomes = together(office, *[lambda: export(office)] * 2)
    assert {type(each) for each in outcomes} == {ExportBatch, failure}
    assert table(ExportBatch.objects.get(), "Number") == [("A",), ("B",)]


def test_a_bill_that_is_held_while_a_batch_is_being_picked_stays_out(office, approved, monkeypatch):
    held, _ = approved("A"), approved("B", "7")
    lock_issuers = operations.ledger.lock_issuers

    def hold_first(*ids):
        monkeypatch.undo()
        together(
            office, lambda: approving.stop(actor=office.admin, bill=held, how=Bill.State.ON_HOLD, reason="No")
        )
        lock_issuers(*ids)

    monkeypatch.setattr(operations.ledger, "lock_issuers", hold_first)
    assert table(export(office), "Number") == [("B",)]


def test_the_api_and_the_command_give_the_same_bytes_again(office, approved, tmp_path):
    bill, api = approved("007"), office.api()
    made = api.post("/v1/export-batches", {"format": "xlsx"}, content_type="application/json").json()
    approving.stop(actor=office.admin, bill=bill, how=Bill.State.VOID, reason="A mistake")
    content = api.get(f"/v1/export-batches/{made['id']}/file").getvalue()
    row = dict(zip(*openpyxl.load_workbook(io.BytesIO(content)).active.values, strict=True))
    assert (row["Number"], row["Date"], row["Gross"]) == ("007", datetime(2026, 3, 16), 100)
    assert (
        api.post("/v1/export-batches", {}, content_type="application/json").json()["code"]
        == "nothing_to_export"
    )
    approved("008", "8")
    with pytest.raises(CommandError, match="no folder"):
        call_command("export_bills", office.organization.slug, tmp_path / "missing")
    for options in (["--again", "1"], ["--dry-run", "--format=xlsx"], []):
        call_command("export_bills", office.organization.slug, tmp_path, *options)
    assert (tmp_path / "bills-batch-1.xlsx").read_bytes() == content
    assert ",008," in (tmp_path / "bills-batch-2.csv").read_text()
    assert [each["number"] for each in api.get("/v1/export-batches").json()["results"]] == [2, 1]


def test_a_batch_takes_the_same_queries_for_any_number_of_bills(office, approved, monkeypatch):
    def cost(most):
        monkeypatch.setattr(operations, "MOST_BILLS", most)
        with CaptureQueriesContext(db.connection) as made:
            assert export(office).bills == most
        return len(made)

    for number in range(1, 6):
        approved(f"T-{number}", str(number))
    assert cost(1) == cost(4)


def test_an_admin_maps_the_columns_and_downloads_a_batch(office, approved, page):
    approved("A-1", "1234.50")
    typed_bill(office, "CN-1", "12", document_type="credit_note", original_number="A-1")
    page.goto("/erp/")
    page.get_by_role("link", name="Export batches").click()
    page.get_by_role("link", name="Edit the columns").click()
    holds, last = page.get_by_label("Holds"), len(columns.USUAL)
    for at, name in enumerate(columns.USUAL):
        if name not in ("number", "date"):
            holds.nth(at).select_option("")
    holds.nth(last).select_option("total")
    holds.nth(last + 1).select_option("fixed")
    for label, text in {"Place": "0.5", "Heading": "Journal", "Fixed text": "ER"}.items():
        page.get_by_label(label).nth(last + 1).fill(text)
    page.get_by_label("Dates in CSV").select_option("DD.MM.YYYY")
    page.get_by_label("decimal commas").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Export batches").click()
    page.get_by_role("button", name="Make a batch").click()
    expect(page.get_by_role("heading", name="2 bills")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text("utf-8-sig").splitlines() == [
        "Journal;Number;Date;Bill total",
        "ER;A-1;16.03.2026;1234,50",
        "ER;CN-1;16.03.2026;-12,00",
    ]
