import csv
import io
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from aradus import money
from aradus.console.pages import RecordAdmin
from aradus.exports import files
from tests.support.importing import imported
from tests.support.office import pdf

ROWS = [
    ["=1+1", None, date(2026, 3, 4)],
    ["00123", money.display(Decimal("-1234.500000"), "EUR"), None],
    ["Müller\nSöhne", money.display(Decimal("123456789012345.678"), "KWD"), None],
]


def rows_of(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def cells_of(response):
    return list(openpyxl.load_workbook(io.BytesIO(response.getvalue())).active.rows)


def test_a_workbook_keeps_text_as_text_and_types_amounts_and_dates():
    heading, first, second, third = cells_of(files.download("Bills", "xlsx", ["No", "Total", "Due"], ROWS))
    assert [each.value for each in heading] == ["No", "Total", "Total currency", "Due"]
    assert (first[0].value, first[0].data_type, first[3].value) == ("=1+1", "s", datetime(2026, 3, 4))
    assert [each.value for each in second] == ["00123", -1234.5, "EUR", None]
    assert second[1].number_format == "#,##0.00"
    assert third[1].value == "123456789012345.678"


def test_a_csv_file_holds_no_formula_and_plain_amounts():
    assert rows_of(files.download("Bills", "csv", ["No", "Total", "Due"], ROWS))[1:] == [
        ["'=1+1", "", "", "2026-03-04"],
        ["00123", "-1234.50", "EUR", ""],
        ["Müller\nSöhne", "123456789012345.678", "KWD", ""],
    ]


def test_an_export_has_every_page_of_the_filtered_list_and_nothing_of_another_organization(offices):
    def export(office, query):
        client = office.console()
        with CaptureQueriesContext(connection) as queries:
            return rows_of(client.get(f"/identity/party/export.csv?{query}"))[1:], len(queries)

    with offices[0].entered():
        imported(offices[0], "parties", "name\nOther Ltd\n" + "\n".join(f"Acme {n:03}" for n in range(120)))
    (many, queries), (one, as_few) = export(offices[0], "q=acme&p=2"), export(offices[0], "q=other")
    assert [row[0] for row in many] == [f"Acme {n:03}" for n in range(120)]
    assert (len(one), as_few) == (1, queries)
    assert export(offices[1], "")[0] == []


def test_every_list_offers_an_export_that_works(offices):
    with offices[0].entered():
        offices[0].record(pdf())
    client = offices[0].console()
    ours = [each for each in admin.site._registry.values() if isinstance(each, RecordAdmin)]
    for model in (each.model for each in ours if len(each.list_display) > 1):
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        listed = client.get(reverse(f"{name}_changelist"))
        address = reverse(f"{name}_export", args=["xlsx"])
        assert address in listed.text, name
        assert cells_of(client.get(address)), name
    for address in ("/settlement/bill/export.xlsx", "/pipeline/workitem/export.xlsx?tab=Done"):
        _, row = cells_of(client.get(address))
        assert {"INV-1001", 552, "GBP"} <= {each.value for each in row}
        assert any(each.is_date for each in row)


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("reviewer", 200)])
def test_an_export_needs_the_lists_right(offices, role, status):
    assert offices[0].console(role).get("/aradus/dispatch/export.csv").status_code == status
