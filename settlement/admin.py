from datetime import date

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from aradus import money
from aradus.console.pages import RecordAdmin, page
from aradus.records import audit
from pipeline.records import queries as records
from pipeline.review import provenance
from settlement import queries
from settlement.models import Bill


@admin.register(Bill)
class BillAdmin(RecordAdmin):
    list_display = ("number", "counterparty", "issued", "due", "total", "direction", "state")
    list_filter = ("direction", "state")
    search_fields = ("current__number", "counterparty__name")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Bill]:
        return queries.bills()

    @admin.display(ordering="current__number")
    def number(self, bill: Bill) -> str:
        return bill.head.number or "No number"

    @admin.display(ordering="current__issued_on")
    def issued(self, bill: Bill) -> date | None:
        return bill.head.issued_on

    @admin.display(ordering="current__due_on")
    def due(self, bill: Bill) -> date | None:
        return bill.head.due_on

    def total(self, bill: Bill) -> str:
        return money.display(bill.head.total, bill.head.currency)

    def detail(self, request: HttpRequest, row: Bill) -> HttpResponse:
        bindings = list(records.of_record(row.id))
        return page(
            request,
            "settlement/bill.html",
            str(row),
            bill=row,
            revisions=row.revisions.order_by("-revision_no"),
            bindings=bindings,
            history=audit.history(row.id, *(each.document.item_id for each in bindings)),
            **provenance.of(row.head.materialization),
        )
