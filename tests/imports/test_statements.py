from io import BytesIO

from playwright.sync_api import expect

from aradus.models import Dispatch
from pipeline.reading.synthetic import Line
from settlement.models import Bill
from tests.support.accessibility import serious_faults
from tests.support.importing import imported, workbook
from tests.support.office import pdf
from tests.support.server import eventually

ROWS = [
    ["Statement of account"],
    ["Invoice No.", "Type", "Amount"],
    ["INV-1001", "Invoice", 552],
    ["CN-1", "Credit note", 12],
    ["INV-2002", "Invoice", 130],
    ["INV-9999", "Invoice", 75.5],
    ["TR 88", "Payment", -100],
    ["INV-5", "Invoice", "see letter"],
]
PAPERS = [
    {},
    {"number": "INV-2002", "lines": [Line("Tape", 1, "100.00")]},
    {"number": "INV-3003", "lines": [Line("Twine", 1, "40.00")]},
    {"number": "CN-1", "document_type": "credit_note", "lines": [Line("Tape", 1, "10.00")]},
]


def keep_books(office):
    for paper in PAPERS:
        office.record(pdf(**paper))
    imported(office, "payments", "bill,amount,paid_on\nINV-1001,60,2026-03-25\nINV-2002,40,2026-03-25")
    return Bill.objects.first().counterparty


def test_the_api_checks_a_statement_line_by_line(offices):
    with offices[0].entered():
        address = f"/v1/parties/{keep_books(offices[0]).id}/statement-check"
    api, file = offices[0].api("viewer"), BytesIO(workbook(March=ROWS))
    file.name = "march.xlsx"
    answer = api.post(address, {"file": file}).json()
    assert [(each["status"], (each["theirs"] or each["ours"])["number"]) for each in answer["lines"]] == [
        ("matched", "INV-1001"),
        ("matched", "CN-1"),
        ("differing", "INV-2002"),
        ("missing_here", "INV-9999"),
        ("matched", "TR 88"),
        ("missing_there", "INV-3003"),
    ]
    assert answer["lines"][2]["remark"] == "They have 10.00 GBP more."
    assert [each["row"] for each in answer["bad_rows"]] == [8]
    pasted = {"text": "Nr\tSumme\nINV-1001\t552", "columns": {"number": "Nr", "amount": "Summe"}}
    assert api.post(address, pasted, "application/json").json()["counts"]["matched"] == 1
    assert api.post(address, {"text": pasted["text"]}, "application/json").json()["code"] == "unclear_table"
    assert offices[1].api().post(address, pasted, "application/json").status_code == 404


def test_a_clerk_pastes_a_statement_maps_a_column_and_exports_the_result(office, page):
    # The server's workers are running, so the office only has to wait for them.
    office.work = lambda: eventually(lambda: not Dispatch.objects.exclude(status="done").exists())
    supplier = keep_books(office)
    page.goto(f"/identity/party/{supplier.id}/")
    page.get_by_role("link", name="Check a statement").click()
    text = "\n".join("\t".join(map(str, row)) for row in ROWS)
    page.get_by_label("Or paste rows").fill(text.replace("Amount", "Wert"))
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("alert")).to_contain_text("a number and an amount")
    page.get_by_label("Amount").select_option("Wert")
    expect(page.get_by_role("row", name="Differing")).to_contain_text("They have 10.00 GBP more.")
    expect(page.get_by_role("row", name="Missing on their side")).to_contain_text("INV-3003")
    assert serious_faults(page) == []
    page.set_input_files("[name=file]", {"name": "s.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.get_by_role("button", name="Check").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    assert "Differing,5,INV-2002,,130.00,GBP,120.00,GBP,80.00,GBP" in download.value.path().read_text()
