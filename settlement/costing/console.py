"""The landed cost on a shipment's page and on its own, and the month-end report."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path

from aradus import money
from aradus.console.pages import page
from aradus.exports import files
from identity import queries as identity
from logistics.shipments.models import Shipment
from pipeline.typed_fields import Currency, Day
from settlement.costing import policy
from settlement.costing.landed import LandedCost
from settlement.costing.month_end import SECTIONS, UNPOSTED, MonthEnd
from settlement.costing.spreading import COLUMNS

SHOWN = 100
SUFFIXES = ("csv", "xlsx")


class SpreadingForm(forms.Form):
    by = forms.ChoiceField(choices=[("", "As policy says"), *policy.CHOICES], required=False)
    currency = Currency(required=False)


class MonthEndForm(forms.Form):
    day = Day(required=False)
    entity = forms.ModelChoiceField(identity.parties().filter(is_own=True), required=False, empty_label="All")


def _options(form: forms.Form) -> dict[str, Any]:
    return form.cleaned_data if form.is_valid() else {}


def card(shipment: Shipment) -> dict[str, Any]:
    return {"landed": LandedCost(shipment)}


def landed_cost(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    shipment, form = get_object_or_404(Shipment, pk=pk), SpreadingForm(request.GET)
    landed, title = LandedCost(shipment, **_options(form)), f"Landed cost of {shipment.number}"
    if (suffix := request.GET.get("export")) in SUFFIXES and form.is_valid():
        headers = [
            "Product",
            "Quantity",
            "Unit",
            "Currency",
            "Goods",
            *map(str.capitalize, COLUMNS),
            "Total",
            "Each",
        ]
        rows = (
            [
                each.title,
                each.quantity,
                each.unit,
                landed.currency,
                each.value,
                *each.shares.values(),
                each.total,
                each.unit_cost,
            ]
            for each in landed.goods
        )
        return files.download(title, suffix, headers, rows)
    return page(request, "costing/landed.html", title, landed=landed, form=form)


def month_end(request: HttpRequest) -> HttpResponseBase:
    form = MonthEndForm(request.GET)
    report = MonthEnd(**_options(form))
    if (suffix := request.GET.get("export")) in SUFFIXES and form.is_valid():
        headers = ["Section", "Our company", "Party", "Number", "Date", "Item", "Quantity", "Unit", "Amount"]
        return files.download(f"Month end {report.day}", suffix, headers, _rows(report))
    return page(
        request,
        "costing/month_end.html",
        "Month end",
        form=form,
        report=report,
        goods=[(SECTIONS[name], rows[:SHOWN]) for name, rows in report.goods.items()],
        bills=report.unposted.select_related(None).prefetch_related("counterparty")[:SHOWN],
        unvalued=report.unvalued[:SHOWN],
        shown=SHOWN,
    )


def _rows(report: MonthEnd) -> Iterator[list[Any]]:
    ours = {each.entity.id: str(each.entity) for each in report.totals if each.entity}
    for name, goods in report.goods.items():
        for each in goods:
            order = [
                ours[each.entity] if each.entity else "",
                each.supplier,
                each.order_number,
                each.issued_on,
            ]
            amount = None if each.amount is None else money.display(each.amount, each.currency)
            yield [SECTIONS[name], *order, each.description or each.sku, each.quantity, each.unit, amount]
    for shipment in report.unvalued.select_related("entity"):
        named = [str(shipment.entity or ""), shipment.shipper_name, shipment.number, shipment.shipped_on]
        yield [SECTIONS["in_transit"], *named, "A shipment with no order lines", None, None, None]
    unposted = report.unposted.select_related(None).prefetch_related("counterparty", "entity")
    for bill in unposted.iterator(files.AT_ONCE):
        named = [str(bill.entity or ""), bill.counterparty.name, bill.number, bill.issued_on]
        amount = money.display(bill.signed_total, bill.currency)
        yield [SECTIONS[UNPOSTED[bill.direction]], *named, bill.get_doc_class_display(), None, None, amount]


urlpatterns = [
    path("month-end/", admin.site.admin_view(month_end), name="month_end"),
    path("shipments/<uuid:pk>/landed-cost/", admin.site.admin_view(landed_cost), name="landed_cost"),
]
