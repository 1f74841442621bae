"""Migration from an older system, through its commands."""

import re
from datetime import date
from decimal import Decimal

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import IntegrityError, connection, transaction
from playwright.sync_api import expect

from aradus.errors import Forbidden, Refused
from aradus.outbox.models import Event
from aradus.records.models import BusinessObject
from aradus.tenancy.tables import TenantModel
from commercial.models import Order
from erp.books import PUSHED
from erp.exporting import queries as exporting
from erp.legacy import operations, queries
from erp.legacy.models import LegacyRow, Migration
from erp.legacy.tables import standing
from erp.models import Link
from erp.queries import sendable_bills
from identity.models import Party
from intake.models import Artifact
from logistics.shipments.models import Shipment
from logistics.tracking import entries
from pipeline.inbox.models import WorkItem
from pipeline.reprocessing.operations import reprocess
from pipeline.retention import holds
from settlement import ledger
from settlement import queries as settlement
from settlement.coding.queries import to_code
from settlement.costing.posting import unposted
from settlement.models import Bill
from tests.support.addresses import filled, routes
from tests.support.bills import approve, fresh, pay, typed_bill
from tests.support.commands import command, failures
from tests.support.erp import Synced
from tests.support.legacy import BILLS, EVERYTHING, PARTIES, maintenance, migrate
from tests.support.office import pdf
from tests.support.orders import bill_for, receipt
from tests.support.standins import connect

SCAN = pdf(number="INV-900")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/scan.pdf").write_bytes(SCAN)
    (tmp_path / "files/bl.doc").write_bytes(b"Something that no reader opens")
    return tmp_path


def counts():
    tables = [each for each in apps.get_models() if issubclass(each, TenantModel)]
    return {each.__name__: count for each in tables if (count := each.objects.count())}


def old(legacy_id):
    return LegacyRow.objects.get(legacy_id=legacy_id)


def causes():
    return dict(queries.exceptions().values_list("legacy_id", "cause"))


def test_a_folder_comes_in_as_tagged_baselines_once_and_nobody_is_told(office, folder):
    connect(office, "webhook", address="http://127.0.0.1:9/in", events=["bills", "orders", "shipments"])
    maintenance(office, "on")
    before = counts()
    printed = migrate(office, folder, "--dry-run", **EVERYTHING)
    assert counts() == before
    assert not default_storage.exists(f"{office.organization.id}/originals")
    assert migrate(office, folder) == printed.replace("This was a dry run: nothing is changed.\n", "")
    assert "Bills: 2 imported, 0 unchanged, 0 to decide." in printed
    assert "Error" not in printed
    assert printed.split("Payables GBP outstanding")[1].split()[:4] == ["80.00", "80.00", "0.00", "80.00"]
    assert Event.objects.count() == before.get("Event", 0)
    assert [*to_code(), *unposted(date.today()), *office.questions()] == []

    imported = counts()
    assert "Bills: 0 imported, 2 unchanged" in migrate(office, folder)
    assert counts() == imported | {"AuditEvent": imported["AuditEvent"] + 2}
    assert failures(office) == []

    client, shipment = office.console(), Shipment.objects.get()
    for legacy_id in ("S1", "O1", "H1", "B1", "D1"):
        link = client.get("/search/", {"q": legacy_id}).context["groups"][-1][1][0].url
        assert "Legacy baseline" in client.get(link).text
    assert (
        f"B1,bills,Imported,{old('B1').record_id}"
        in client.get("/erp/legacyrow/export.csv").getvalue().decode()
    )
    assert client.get(f"/pipeline/workitem/{old('D1').record_id}/pages.pdf").getvalue() == SCAN
    result = office.api().get(f"/v1/extractions/{old('D1').record_id}").json()
    assert (result["status"], result["records"][0]["id"]) == ("done", str(old("B1").record_id))
    assert (shipment.tracking.status, shipment.tracking.eta) == ("in_transit", date(2026, 3, 10))
    assert shipment.observations.get(reference="legacy").title == "Legacy baseline (synthetic)"
    entries.enter(actor=office.admin, shipment=shipment, fact="departed", value="2026-02-03")
    assert Shipment.objects.get().tracking.departed_on == date(2026, 2, 3)


def test_no_page_about_a_migrated_record_or_its_unread_file_is_a_server_error(office, folder):
    migrate(office, folder, **EVERYTHING)
    named = {"workitem extractions record": "D1", "bill bills": "B1", "shipment shipments": "H1"}
    ids = {word: old(legacy_id).record_id for words, legacy_id in named.items() for word in words.split()}
    ids["documents"] = WorkItem.objects.get(id=ids["workitem"]).document_id
    console, api, answers = office.console(), office.api(), {}
    for route in routes():
        if (keyed := set(re.findall(r"([\w-]+)/<uuid:", route))) and keyed <= ids.keys():
            for address in filled(route, ids):
                client = api if address.startswith("/v1/") else console
                client.raise_request_exception = False
                answers[address] = client.get(address).status_code
    assert len(answers) > 20
    assert [address for address, status in answers.items() if status == 500] == []


def test_it_needs_maintenance_and_tables_that_it_can_read(office, folder):
    assert "is no folder with a table" in command("migrate_legacy", office, folder)
    (folder / "Parties 2.csv").write_text(PARTIES)
    assert "Start maintenance first" in command("migrate_legacy", office, folder)
    assert "bills.csv: No column is headed “party”" in migrate(office, folder, bills="id,total\n1,5\n")
    assert "bils.csv is none of the tables" in migrate(office, folder, bils=BILLS)
    assert not Party.objects.exists()


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ({"status": "open"}, 100),
        ({"status": "paid"}, 0),
        ({"status": "void", "outstanding": 100}, 0),
        ({"status": "open", "amount_paid": 30}, 70),
        ({"outstanding": 68, "amount_paid": 30}, 68),
        ({"status": "paid", "outstanding": -5}, -5),
        ({"total": -100, "outstanding": -40}, 40),
        ({"kind": "credit_note", "status": "open"}, 100),
        ({}, "Nothing says how much"),
        ({"status": "posted"}, "Nothing says how much"),
        ({"status": "paid", "outstanding": 100}, "does not agree"),
        ({"status": "open", "outstanding": 0}, "does not agree"),
        ({"outstanding": 101}, "does not agree"),
        ({"outstanding": -100}, "does not agree"),
        ({"outstanding": 100, "amount_paid": 100}, "does not agree"),
        ({"kind": "invoice", "total": -100, "status": "open"}, "no credit note"),
        ({"status": "void", "amount_paid": 5}, "came back"),
    ],
)
def test_what_is_owed_is_never_guessed(given, left):
    values = dict.fromkeys(("kind", "status", "outstanding", "amount_paid")) | {"total": 100} | given
    values = {name: Decimal(each) if isinstance(each, int) else each for name, each in values.items()}
    if isinstance(left, str):
        with pytest.raises(Refused, match=left):
            standing.outstanding(values)
    else:
        assert standing.outstanding(values) == left


def test_every_sort_of_bill_is_as_the_ledger_would_derive_it(office, folder):
    rows = {
        "100,open,,,,,,": ("recorded", 80),
        "100,paid,,,,,,": ("paid", 0),
        "100,partly paid,40,,,,,": ("recorded", 40),
        "100,paid,-5,,,,,": ("in_credit", -5),
        "100,void,,,,,,": ("void", 0),
        "100,on hold,,,,,,": ("on_hold", 100),
        "100,open,,receivable,,,,30": ("open", 100),
        "100,open,,,NL91ABNA0417164300,,,": ("stopped", 100),
        "100,open,,,NL91ABNA0417164300,Direct debit,,": ("recorded", 100),
        "-20,open,,,,,,": ("in_credit", -20),
        "-20,paid,,,,,N1,": ("paid", 0),
        "-30,,20,,,,N0,": ("applied", 0),
    }
    table = (
        "id,party,number,date,currency,total,status,outstanding,direction,iban,settlement,applies to,terms\n"
    )
    table += "".join(f"B{at},S1,N{at},2026-03-01,GBP,{row}\n" for at, row in enumerate(rows))
    assert "Exceptions: 1. Figures that differ: 0." in migrate(office, folder, bills=table)
    assert "is not known for Alder" in causes()["B7"]
    assert [(each.state, each.balance) for each in Bill.objects.order_by("id")] == list(rows.values())
    written = list(Bill.objects.order_by("id").values())
    with transaction.atomic():
        ledger.refresh_all({each["id"] for each in written})
    assert list(Bill.objects.order_by("id").values()) == written


@pytest.mark.parametrize(
    ("number", "total", "status", "question"),
    [
        ("INV-1001", "552.00", "paid", None),
        ("inv 1001", "552.00", "open", None),
        ("1001", "552.00", "paid", "duplicate"),
        ("INV-1001", "551.99", "paid", "version"),
    ],
)
def test_a_migrated_bill_that_is_sent_again_is_never_a_second_payable(
    office, folder, number, total, status, question
):
    migrate(office, folder, bills=f"{BILLS}B1,S1,{number},2026-03-16,GBP,{total},{status}\n")
    maintenance(office, "off")
    item = office.accept_all(office.take_in(pdf()), kinds={"field"})
    assert [each.kind for each in office.questions()] == ([question] if question else [])
    assert office.accept_all(item).status == "submitted"
    bill = Bill.objects.get()
    assert bill.balance == (552 if status == "open" else 552 - Decimal(total))
    assert [*settlement.to_pay(), *sendable_bills()] == []


def test_an_open_bill_is_approved_and_paid_but_never_exported(office, folder):
    bills = f"{BILLS}B1,S1,A-1,2026-03-01,GBP,70,open\nB2,S1,A-2,2026-03-02,GBP,90,paid\n"
    migrate(office, folder, bills=bills)
    maintenance(office, "off")
    (bill,) = settlement.to_approve()
    approve(office, bill)
    assert [(each, each.pay_into) for each in settlement.to_pay()] == [(bill, "GB82WEST12345698765432")]
    new = approve(office, typed_bill(office, "NEW-1", bank_account="GB82WEST12345698765432"))
    assert typed_bill(office, "NEW-2", "7", bank_account="NL91ABNA0417164300").state == "stopped"
    assert list(exporting.waiting()) == [new]
    pay(office, bill, "70")
    assert fresh(bill).state == "paid"


def test_nothing_migrated_is_sent_to_the_erp_even_once_it_is_revised(office, folder, central):
    synced = Synced(office, central).connect()
    bills = f"{BILLS}B1,S1,INV-1001,2026-03-16,GBP,500,open\nB2,S1,A-2,2026-03-02,GBP,90,paid\n"
    orders = EVERYTHING["orders"].replace("currency", "currency,side").replace("GBP", "GBP,sale")
    parties = "".join(PARTIES.splitlines(keepends=True)[::2])
    migrate(
        office, folder, parties=parties, bills=bills, orders=orders, order_lines=EVERYTHING["order_lines"]
    )
    maintenance(office, "off")
    assert (synced.approved().total, Order.objects.get().side) == (552, "sale")
    new = approve(office, typed_bill(office, "NEW-1"))
    synced.sync()
    assert [each.record_id for each in Link.objects.filter(kind__in=PUSHED)] == [new.id]


def test_what_a_migrated_bill_billed_cannot_match_again_and_its_file_can_be_read(office, folder):
    migrate(office, folder, **EVERYTHING)
    maintenance(office, "off")
    receipt(office)
    again = bill_for(office)
    office.work()
    assert (fresh(again).match, fresh(again).state) == ("differs", "recorded")
    assert "0 done" in command("reprocess", office, "--all")
    assert office.receive(SCAN).id == old("D1").record_id
    reprocess(actor=office.admin, item_id=old("D1").record_id)
    office.work()
    item = office.accept_all(WorkItem.objects.get(id=old("D1").record_id), kinds={"field"})
    assert [each.kind for each in office.questions(item)] == ["version"]


def test_whatever_is_unclear_waits_in_the_ledger_and_a_rerun_keeps_decisions(office, folder):
    rows = [
        "B1,S1,A-1,2026-03-01,GBP,10,open",
        "B2,S1,a 1,2026-03-09,GBP,10,open",
        "B3,S1,A-1,2025-03-01,GBP,10,paid",
        "B4,S9,A-4,2026-03-01,GBP,10,paid",
        "B5,S1,A-5,01/02/2026,GBP,10,paid",
        "B1,S1,A-6,2026-03-01,GBP,10,paid",
        "B7,S1,A-7,2026-03-01,GBP,1,000,paid",
        "B8,S1,A-8,2026-03-01,GBP,€10,paid",
    ]
    tables = {
        "bills": BILLS + "\n".join(rows),
        "bill_lines": "bill,amount\nB9,5\n",
        "documents": "id,file,bill\nD1,../elsewhere.pdf,\nD2,files/scan.pdf,B4\nD3,gone.pdf,\n",
        "totals": "records,currency,count\npayables,GBP,20\n",
    }
    assert "Exceptions: 10. Figures that differ: 1." in migrate(office, folder, **tables)
    wanted = {
        "B2": "is recorded already",
        "B4": "No party is known as “S9”",
        "B5": "01/02/2026",
        "(no id) bills.csv, row 7": "bills.csv, row 2 has its id",
        "B7": "more cells than the header",
        "B8": "is in EUR",
        "B9": "none of the bills has its id",
        "D1": "outside the folder",
        "D2": "needs “B4” of the bills",
        "D3": "Cannot open",
    }
    assert {key: wanted[key] in cause for key, cause in causes().items()} == dict.fromkeys(wanted, True)
    assert failures(office) == ["No exception of a migration waits", "A migration's counts and sums agree"]

    with pytest.raises(Forbidden):
        operations.close(actor=office.member("viewer").actor, row=old("B2"), reason="No")
    operations.close(actor=office.admin, row=old("B2"), reason="Keyed twice")
    operations.mend(actor=office.admin, row=old("B4"), cells=[old("B4").cells[0] | {"party": "S1"}])
    operations.mend(actor=office.admin, row=old("D3"), cells=old("D3").cells, file=b"Found again")
    rows[0], rows[5] = rows[0].replace("open", "paid"), rows[5].replace("B1", "B6")
    printed = migrate(office, folder, bills=BILLS + "\n".join(rows))
    assert sorted(causes()) == ["B1", "B5", "B7", "B8", "B9", "D1"]
    assert "has changed it since" in causes()["B1"]
    assert "Aradus differs from the folder" in printed
    assert sorted(Bill.objects.values_list("number", "series")) == [
        ("A-1", 1),
        ("A-1", 2),
        ("A-4", 1),
        ("A-6", 1),
    ]


def test_a_clerk_works_the_exceptions_in_the_console(office, folder, page):
    bills = f"{BILLS}B1,S1,A-1,01/02/2026,GBP,10,open\nB2,S9,A-2,2026-03-01,GBP,10,paid\n"
    migrate(office, folder, bills=bills, bill_lines="bill,description,amount\nB1,Tape,9\n")
    page.goto("/migration/")
    page.get_by_role("link", name="Bills: B1").click()
    page.get_by_label("Issued on").fill("2026-02-01")
    page.get_by_role("button", name="Import it").click()
    expect(page.get_by_text("Its lines add up to 9")).to_be_visible()
    page.get_by_label("Amount of line 2").fill("1")
    page.get_by_role("button", name="Import it").click()
    expect(page.get_by_role("heading", name="Bills: B2")).to_be_visible()
    page.get_by_label("Or say why").fill("A test entry")
    page.get_by_role("button", name="Leave it out").click()
    expect(page.get_by_role("row", name="Payables GBP total")).to_contain_text("20.0010.0010.00")
    assert (Bill.objects.get().issued_on, old("B2").status) == (date(2026, 2, 1), "left_out")


def test_a_rollback_removes_all_that_came_in_and_nothing_else(office, folder):
    office.know_the_usual_parties()
    mine = typed_bill(office, "MINE")
    waiting = office.receive(pdf(number="WAITING"))
    before = counts()
    tables = EVERYTHING | {
        "parties": PARTIES + "S2,Birch GmbH,DE123456788,supplier,DE89370400440532013000\n",
        "bills_2": "id,party,number,date,currency,total,status,applies to\nC1,S1,C-1,2026-04-01,GBP,-5,open,MINE\n",
    }
    migrate(office, folder, **tables)
    keys, imported = set(Artifact.objects.values_list("storage_key", flat=True)), counts()
    assert fresh(mine).balance == 95
    assert "bills: 3, documents: 2, orders: 1, parties: 1" in command("roll_back_legacy", office, "--dry-run")
    assert counts() == imported

    for legacy_id in ("D2", "H1", "S1", "B2"):
        subject = BusinessObject.objects.get(id=old(legacy_id).record_id)
        hold = holds.place(actor=office.admin, subject=subject, reason="Case 7")
        assert "is under legal hold: Case 7" in command("roll_back_legacy", office)
        holds.release(actor=office.admin, hold=hold)
    assert "rolled back." in command("roll_back_legacy", office)
    traces = dict.fromkeys(("AuditEvent", "BusinessObject", "Tombstone", "Hold"))
    assert counts() | traces == before | traces
    assert [key for key in keys if default_storage.exists(key)] == [waiting.delivery.artifact.storage_key]
    assert fresh(mine).balance == 100
    assert "no migration to roll back" in command("roll_back_legacy", office)
    assert "Bills: 3 imported" in migrate(office, folder, **tables)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda office: maintenance(office, "off"), "its maintenance has ended"),
        (lambda office: approve(office, Bill.objects.get()), "on B2 of the bills, .* approved revision 1"),
        (lambda office: typed_bill(office), "something newer refers to a migrated record"),
        (lambda office: office.receive(SCAN), "sent in invoice.pdf, which is a migrated file"),
    ],
)
def test_a_rollback_is_refused_past_the_commitment_point(office, folder, act, message):
    bills = f"{BILLS}B2,S1,A-1,2026-03-01,GBP,10,open\n"
    migrate(office, folder, bills=bills, documents="id,file\nD1,files/scan.pdf\n")
    act(office)
    assert re.search(f"The commitment point has passed: .*{message}", command("roll_back_legacy", office))
    assert Bill.objects.filter(number="A-1").exists()
    assert default_storage.exists(Artifact.objects.get().storage_key)


def test_the_database_itself_refuses_a_rollback_of_what_is_held_worked_on_or_committed(office, folder):
    migrate(office, folder, bills=f"{BILLS}B1,S1,A-1,2026-03-01,GBP,10,open\n")

    def refused(key):
        with pytest.raises(IntegrityError, match=key), connection.cursor() as cursor:
            cursor.execute("SELECT roll_back_migration(%s)", [Migration.objects.get().id])

    hold = holds.place(actor=office.admin, subject=old("B1").record, reason="Case 7")
    refused("pipeline_hold")
    holds.release(actor=office.admin, hold=hold)
    pay(office, Bill.objects.get(), "10")
    refused("aradus_auditevent")
    maintenance(office, "off")
    refused("needs its maintenance")
