"""Inputs that once crashed, hung or were misread."""

import io
import zipfile
from datetime import date

import pytest

from aradus.errors import Refused
from aradus.imports import sheets
from aradus.imports.kinds import import_kinds
from aradus.imports.tables import Options, Table
from aradus.tenancy.actors import Role
from identity.admin.forms import ProductForm
from identity.models import BankAccount
from logistics.shipments import operations as shipments
from pipeline.reading import schemas
from pipeline.reading.inputs import cell_formats
from pipeline.reading.layout.lines import lines_of
from pipeline.review import entry
from pipeline.splitting import parts
from tests.reading.einvoice.specimens import UBL, data_of, flags_of, read, replaced
from tests.reading.fields.typesetting import typeset
from tests.support import stated
from tests.support.fuzzing import deadline
from tests.support.importing import workbook
from tests.support.mail import archive

LONG = 130_000
PAYMENTS = "bill,amount,paid_on,currency\n{}INV-1,5.00,2026-04-01,{}\n{}"


def payments(content):
    content = content.encode() if isinstance(content, str) else content
    return Table(content, import_kinds["payments"].columns, Options()).read()


def edited(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=[["a", "b" * 200]]))) as file:
        return archive(*((name, file.read(name).replace(old, new)) for name in file.namelist()))


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_a_placeholder_is_no_date_wherever_it_enters(office, day):
    reading = read(replaced(UBL, {"2026-04-16": day}))
    assert data_of(reading)["due_date"] is None
    assert day in flags_of(reading)["due_date"]
    rule = schemas.properties_for("invoice")["due_date"]
    with pytest.raises(ValueError, match="is not a date"):
        entry.clean("due_date", rule, day, current=None, currency="", by_hand=False)
    with pytest.raises(Refused, match="year"):
        shipments.find_or_create(actor=office.admin, mode="sea", shipped_on=date.fromisoformat(day))


def test_a_placeholder_in_a_date_cell_is_a_bad_row():
    (problem,) = payments(workbook(Sheet=[["bill", "amount", "paid_on"], ["INV-1", 5, date.max]])).problems
    assert "is not a date" in problem.cause


def test_an_e_invoice_whose_text_has_no_width_is_drawn():
    assert data_of(read(replaced(UBL, {"RE-5120": "\u202e"})))["total"] == "1190.00"


@pytest.mark.parametrize("address", ["A" + "9" * 5000, "A" * LONG + "1"], ids=["row", "column"])
def test_a_cell_with_an_endless_address_is_refused(address):
    with deadline(), pytest.raises(Refused):
        sheets.read(edited(b'r="A1"', f'r="{address}"'.encode()))


@pytest.mark.parametrize(
    ("before", "currency", "after"),
    [("", "ＧＢＰ", ""), (",$,,-\n", "GBP", ""), ("", "GBP", "```")],
    ids=["full-width letters", "signs under the headers", "a rule below"],
)
def test_a_table_reads_as_a_clean_one(before, currency, after):
    rows, problems, _ = payments(PAYMENTS.format(before, currency, after))
    assert ([row.values for row in rows], problems) == (
        [payments(PAYMENTS.format("", "GBP", "")).rows[0].values],
        [],
    )


@pytest.mark.parametrize("run", ["a", "1.00 "])
def test_an_endless_line_is_broken_and_loses_nothing(run):
    lines = lines_of(typeset(run * 5000))
    assert max(len(line.text) for line in lines) < 1500
    assert "".join(line.text for line in lines).replace(" ", "") == run.strip() * 5000


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (lambda: payments(PAYMENTS.format("(" * LONG + "\n", "GBP", "")).rows[0].values["bill"], "INV-1"),
        (lambda: len(sheets.SHARED_TEXT.findall(b't="s"' * LONG)), 0),
        (lambda: cell_formats.shown(5, "[" * 10 * LONG, "."), "5"),
        (lambda: len(parts.parse("1" + " " * LONG + "2", 2, ())), 2),
        (lambda: "packs" in ProductForm({"packs": "a" + " " * LONG + "b"}).errors, True),
    ],
    ids=["header", "shared text", "cell format", "split", "packs"],
)
def test_a_long_run_of_one_character_is_no_hang(parse, expected):
    with deadline():
        assert parse() == expected


@pytest.mark.parametrize("junk", ["n/a", "ABCD1", {"a": 1}, "CSQU3054383X"])
def test_junk_is_no_container_number(office, junk):
    body = {"mode": "sea", "bl_number": "BL-1", "container_numbers": [junk]}
    answer = office.api().post("/v1/shipments", body, content_type="application/json")
    assert (answer.status_code, list(answer.json()["fields"])) == (400, ["container_numbers"])


def test_a_uri_that_is_no_web_address_is_the_callers_fault(office):
    assert office.api().post("/v1/extractions", {"uri": "file:none"}).json()["status"] == 400


def test_a_viewer_cannot_list_what_paperless_holds(office):
    api = office.api(Role.VIEWER)
    assert [api.get(f"/v1/paperless/{each}").status_code for each in ("documents", "correspondents")] == [
        403,
        403,
    ]


def test_half_a_surrogate_pair_is_refused(office):
    body = {"mode": "sea", "bl_number": "BL-1", "order_numbers": ["\udce9"]}
    answer = office.api().post("/v1/shipments", body, content_type="application/json")
    assert (answer.status_code, "surrogate" in answer.json()["detail"]) == (400, True)


def test_the_longest_bank_account_that_can_be_read_is_recorded(office, monkeypatch):
    stated.read_as_stated(monkeypatch)
    head = {"invoice_number": "A-1", "invoice_date": "2026-03-04", "currency": "GBP", "total": "20"}
    office.record(stated.paper("invoice", **head, vendor_name=stated.SHIPPER, bank_account="9" * 200))
    assert BankAccount.objects.get().number == "9" * 200
