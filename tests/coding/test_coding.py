from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command

from pipeline.reading.synthetic import Line
from settlement.coding import chart, queries
from settlement.coding.models import Code
from tests.support.books import CARTONS, WRAP, Books
from tests.support.office import no_tenant

SPLIT = [
    {"position": 1, "amount": "40%", "account": "6100", "tax_code": "v20", "cost_centre": "N"},
    {"position": 1, "account": "6100 · Packaging", "tax_code": "V20", "cost_centre": "S"},
    {"position": 2, "account": "5000", "tax_code": "V20"},
]


@pytest.fixture
def books(office):
    return Books(office)


def code(books, bill, shares=SPLIT, **more):
    return books.send("put", f"bills/{bill.id}/coding", shares=shares, **more)


def coding(books, bill):
    shares = books.api.get(f"/v1/bills/{bill.id}/coding").json()["shares"]
    return [
        tuple(each[name] for name in ("amount", "account", "cost_centre", "is_settled")) for each in shares
    ]


def test_history_is_proposed_after_one_bill_and_applied_once_two_agree_until_one_differs(books):
    usual = [("100.00", "6100", "N"), ("150.00", "6100", "S"), ("210.00", "5000", "")]
    assert code(books, books.bill()).json()["is_complete"]
    second = books.bill()
    assert coding(books, second) == [(*each, False) for each in usual]
    assert list(queries.to_code()) == [second]
    books.send("put", f"bills/{second.id}/coding", **books.api.get(f"/v1/bills/{second.id}/coding").json())
    third = books.bill()
    assert coding(books, third) == [(*each, True) for each in usual]
    assert not queries.to_code()
    assert [each[3] for each in coding(books, books.bill(tax_rate=5))] == [False] * 3
    code(books, third, [{"position": 2, "account": "5100", "tax_code": "V20"}])
    assert coding(books, books.bill())[1:] == [("150.00", "6100", "S", True), ("210.00", "5100", "", False)]


def test_the_narrowest_rule_gives_each_code_and_a_retired_code_is_not_given(books):
    def rule(**values):
        empty = {"entity": None, "account": "", "tax_code": "", "cost_centre": ""}
        chart.save_rule(actor=books.office.admin, **empty | values)

    rule(contains="CARTON", account="6100")
    rule(counterparty=books.supplier, account="5000", cost_centre="N")
    bill = books.bill()
    assert coding(books, bill) == [("250.00", "5000", "N", True), ("210.00", "6100", "N", True)]
    assert {each.tax_code.code for each in bill.head.splits.all()} == {"V20"}
    chart.save_code(actor=books.office.admin, row=Code.objects.get(code="6100"), is_active=False)
    assert [each[1] for each in coding(books, books.bill())] == ["5000", "5000"]


def test_coding_follows_its_lines_through_a_revision(books):
    first = books.printed()
    code(books, first)
    bill = books.printed(Line("Express delivery", 1, 30), CARTONS, replace(WRAP, quantity=40))
    found = coding(books, bill)
    assert found[0][::3] == ("30.00", False)
    assert found[1:] == [
        ("210.00", "5000", "", True),
        ("200.00", "6100", "N", True),
        ("300.00", "6100", "S", True),
    ]
    assert (list(queries.to_code()), first.head.splits.count()) == ([bill], 3)
    assert code(books, bill, revision=1).json()["code"] == "stale"


def test_a_coding_that_cannot_be_booked_is_refused_and_changes_nothing(books):
    bill = books.bill()
    code(books, bill)
    before, line = coding(books, bill), {"position": 1, "account": "5000"}
    for shares, refusal in (
        ([line | {"amount": "200"}], "unbalanced"),
        ([line | {"amount": "300"}, line], "unbalanced"),
        ([line, line], "unbalanced"),
        ([line | {"amount": "0.001"}, line], "invalid"),
        ([line | {"amount": "1e999"}], "invalid"),
        ([line | {"account": "N"}], "unknown_code"),
        ([{"position": 1, "cost_centre": "N"}], "invalid"),
        ([line | {"position": 9}], "unknown_line"),
    ):
        assert code(books, bill, shares).json()["code"] == refusal, shares
    books.api = books.office.api("viewer")
    assert (code(books, bill, [line]).status_code, coding(books, bill)) == (403, before)


def test_thirds_of_a_line_add_up(books):
    thirds = [
        {"position": 1, "account": "5000", "amount": f"{each}%"} for each in ("33.333", "33.333", "33.334")
    ]
    assert [each["amount"] for each in code(books, books.bill(), thirds).json()["shares"]][:3] == [
        "83.33",
        "83.33",
        "83.34",
    ]


def test_codes_are_imported_as_people_save_them_and_once(office, tmp_path):
    def imported(kind, text):
        (file := tmp_path / "codes.csv").write_text(text, "cp1252")
        with no_tenant():
            call_command(
                "import_records", office.organization.slug, kind, str(file), stdout=(said := StringIO())
            )
        return said.getvalue()

    office.know_the_usual_parties()
    accounts = "Kontenplan 2026\n\nKonto;Bezeichnung;Company\n0420;Büro;\n0420;Büro;Marlow Trading Ltd\n"
    assert "2 new" in imported("ledger_accounts", accounts)
    assert "2 unchanged" in imported("ledger_accounts", accounts)
    imported("tax_codes", "VAT code;Description;Rate\nR5;Reduced;5,5\n")
    imported("cost_centres", "Cost center,Name\nN,North\n")
    listed = office.api().get("/v1/codes").json()["results"]
    assert {(each["kind"], each["code"], each["name"], each["rate"]) for each in listed} == {
        ("account", "0420", "Büro", None),
        ("tax_code", "R5", "Reduced", "5.5000"),
        ("cost_centre", "N", "North", None),
    }
    assert (
        len(queries.codes_of(None))
        == len(queries.codes_of(Code.objects.exclude(entity=None).get().entity_id))
        == 3
    )
