from collections.abc import Iterator
from io import BytesIO
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.forms.models import model_to_dict
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from aradus.console.forms import submitted
from aradus.console.pages import page
from aradus.console.search import Hit
from aradus.tenancy.actors import Actor
from erp.exporting import columns, operations, queries
from erp.exporting.models import ExportBatch
from identity import queries as identity
from pipeline.typed_fields import Day
from settlement.models import Bill

SHOWN = 50
HOLDS = [
    ("", "Nothing: leave it out"),
    ("Of the bill", [(name, each.label) for name, each in columns.OF_THE_BILL.items()]),
    ("Of each line", [(name, each.label) for name, each in columns.OF_A_LINE.items()]),
    (columns.FIXED, "A fixed text"),
]


class BatchForm(forms.Form):
    entity = forms.ModelChoiceField(
        identity.parties().filter(is_own=True), label="Our company", required=False, empty_label="All"
    )
    until = Day(label="Dated up to", required=False)
    suffix = forms.ChoiceField(label="Format", choices=[("csv", "CSV"), ("xlsx", "Excel")])


class LayoutForm(forms.Form):
    dates = forms.ChoiceField(label="Dates in CSV", choices=[(each, each) for each in columns.DATES])
    decimal_comma = forms.BooleanField(
        label="CSV has decimal commas, and semicolons between columns", required=False
    )
    positive_credits = forms.BooleanField(label="A credit note's amounts are positive", required=False)


class ColumnForm(forms.Form):
    place = forms.FloatField(required=False)
    source = forms.ChoiceField(label="Holds", choices=HOLDS, required=False)
    heading = forms.CharField(max_length=100, required=False)
    text = forms.CharField(label="Fixed text", max_length=200, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self:
            field.field.widget.attrs["aria-label"] = field.label


ColumnForms = forms.formset_factory(ColumnForm, extra=3, max_num=operations.MOST_COLUMNS)


def batches(request: HttpRequest) -> HttpResponse:
    form, made = BatchForm(request.POST if request.method == "POST" else None), []
    actor = Actor.from_request(request)
    if submitted(form, lambda: made.append(operations.export(actor=actor, **form.cleaned_data))):
        messages.success(
            request, "The batch is made, and its bills count as posted. Download it for your accounts."
        )
        return redirect("export_batch", made[0].id)
    waiting = queries.waiting().aggregate(all=Count("id"), ready=Count("id", filter=queries.is_ready()))
    return page(
        request,
        "exporting/batches.html",
        "Export batches",
        form=form,
        ready=waiting["ready"],
        uncoded=waiting["all"] - waiting["ready"],
        most=operations.MOST_BILLS,
        changed=queries.changed().count(),
        listed=Paginator(queries.batches(), SHOWN).get_page(request.GET.get("p")),
    )


def batch(request: HttpRequest, pk: UUID) -> HttpResponse:
    found = get_object_or_404(queries.batches(), pk=pk)
    listed = Paginator(queries.entries().filter(batch=found), SHOWN).get_page(request.GET.get("p"))
    return page(request, "exporting/batch.html", str(found), batch=found, listed=listed)


def download(request: HttpRequest, pk: UUID) -> FileResponse:
    found = get_object_or_404(ExportBatch, pk=pk)
    return FileResponse(BytesIO(found.content), as_attachment=True, filename=found.file_name)


def edit_columns(request: HttpRequest) -> HttpResponse:
    layout, posted = queries.column_map(), request.POST if request.method == "POST" else None
    form = LayoutForm(posted, initial=model_to_dict(layout))
    rows = ColumnForms(posted, initial=[{"place": at, **each} for at, each in enumerate(layout.columns, 1)])

    def save() -> None:
        kept = sorted((row for row in rows.cleaned_data if row.get("source")), key=_place)
        chosen = [{"heading": _heading(row), "source": row["source"], "text": row["text"]} for row in kept]
        operations.save_column_map(actor=Actor.from_request(request), columns=chosen, **form.cleaned_data)

    if rows.is_valid() and submitted(form, save):
        messages.success(request, "Saved. It applies from the next batch.")
        return redirect("export_columns")
    return page(request, "exporting/columns.html", "Columns of an export", form=form, rows=rows)


def _place(row: dict[str, Any]) -> float:
    return float("inf") if row["place"] is None else row["place"]


def _heading(row: dict[str, Any]) -> str:
    return row["heading"] or getattr(columns.SOURCES.get(row["source"]), "label", "")


def card(bill: Bill) -> dict[str, Any]:
    entry = queries.entries().filter(bill=bill).first()
    return {"entry": entry, "has_changed": entry and queries.changed().filter(bill=bill).exists()}


def search(text: str, most: int) -> Iterator[Hit]:
    if (number := text.lower().rpartition("batch")[2].strip(" -")).isdecimal() and "batch" in text.lower():
        for each in queries.batches().filter(number=int(number)):
            yield Hit(str(each), reverse("export_batch", args=[each.id]), f"By {each.actor_name}")
