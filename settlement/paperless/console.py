"""The picker and the preview. Under a bill's address they itemise that bill."""

from bisect import bisect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from aradus.console.forms import number
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.tenancy.actors import Actor, Right
from identity import queries as identity
from intake.models import Delivery
from pipeline.catalog import queries as catalog
from pipeline.channels import messages as parcels
from pipeline.channels import paperless
from pipeline.documents.pages import DPI
from pipeline.review import entry
from settlement import queries
from settlement.budgets import console as budgets
from settlement.budgets.models import Budget
from settlement.coding.console import posted_rows
from settlement.models import Bill, Printing
from settlement.paperless import confirming, previewing
from settlement.paperless.previewing import Preview

NEW = "new"


class Input(NamedTuple):
    name: str
    title: str
    text: str


def pick(request: HttpRequest, bill: Bill | None) -> HttpResponse:
    source, asked = paperless.client(), request.GET
    at, chosen = number(asked.get("page", "")) or 1, number(asked.get("correspondent", ""))
    names = {each["id"]: each["name"] for each in source.correspondents()}
    rows, has_more = source.documents(page=at, correspondent=chosen, title=asked.get("title", ""))
    return page(
        request,
        "paperless/pick.html",
        f"Itemise {bill} from Paperless" if bill else "A bill from Paperless",
        documents=[each | {"correspondent": names.get(each["correspondent"], "")} for each in rows],
        correspondents=names.items(),
        chosen=chosen,
        previous_page=at - 1,
        next_page=has_more and at + 1,
    )


def check(request: HttpRequest, bill: Bill | None, document_id: int) -> HttpResponse:
    actor, posted, refusal = Actor.from_request(request), request.POST, None
    preview = previewing.preview(actor=actor, document_id=document_id)
    known = previewing.recorded_as(preview.paper)
    if known and not bill and not posted:
        return redirect("paperless_check", known.id, document_id)
    currency = bill.currency if bill else preview.values["currency"] or ""
    offered = budgets.offered(bill, currency)
    if posted:
        try:
            asked = _confirmation(posted, preview, offered, bill)
            made, _ = confirming.confirm(actor=actor, preview=preview, asked=asked, bill=bill)
        except Refused as refused:
            refusal, posted = refused, QueryDict() if refused.code == "stale" else posted
        else:
            is_old = Printing.objects.filter(revision__bill=made).count() > 1 and not bill
            done = "was already recorded, and is now" if is_old else "is saved, and"
            messages.success(request, f"{made} {done} linked to its document in Paperless.")
            return redirect(made)
    return page(
        request,
        "paperless/check.html",
        preview.paper.name,
        preview=preview,
        sheets=[(each, round(each.turn) % 360) for each in preview.pages],
        token=posted.get("preview") or preview.token(),
        document_id=document_id,
        bill=bill,
        known=known,
        refusal=refusal,
        fields=_fields(preview, posted, refusal.fields if refusal else {}),
        suppliers=identity.parties().filter(is_own=False).order_by("name").values_list("id", "name"),
        supplier=posted.get("supplier", str(preview.supplier.id) if preview.supplier else ""),
        questions=[each | {"given": posted.get(f"answer.{each['key']}")} for each in _questions(refusal)],
        despite_checks=bool(refusal and refusal.code == "checks") or "despite_checks" in posted,
        lines=budgets.lines(preview.lines(known), posted_rows(posted, "amount", "target")),
        budgets=offered.items(),
        currency=currency,
    )


def _questions(refusal: Refused | None) -> list[dict[str, Any]]:
    return refusal.details.get("questions", []) if refusal else []


def _schemas(preview: Preview) -> dict[str, Any]:
    properties = catalog.today().types[preview.reading.document_type].properties
    return {name: each for name, each in properties.items() if name != "document_type"}


def _fields(preview: Preview, posted: QueryDict, faults: dict[str, str]) -> list[dict[str, Any]]:
    """The doubtful first. A table's rows are lists of inputs."""

    def cell(name: str, schema: dict[str, Any], value: Any) -> Input:
        return Input(f"field.{name}", schema["title"], posted.get(f"field.{name}", entry.as_text(value)))

    shown = []
    for name, schema in _schemas(preview).items():
        field = preview.adapted.fields[name]
        said = [faults[name]] if name in faults else field.reasons if field.flagged else []
        row = {"title": schema["title"], "reasons": said, "is_empty": field.value in (None, []) and not said}
        if schema["x-kind"] == "table":
            columns = schema["items"]["properties"].items()
            used = {key: rule for key, rule in columns if any(each.get(key) for each in field.value)}
            row["rows"] = [
                [cell(f"{name}.{at}.{key}", rule, each.get(key)) for key, rule in used.items()]
                for at, each in enumerate(field.value)
            ]
        else:
            row["input"] = cell(name, schema, field.value)
        shown.append(row)
    return sorted(shown, key=lambda each: (not each["reasons"], "rows" in each))


def _corrections(posted: QueryDict, preview: Preview) -> dict[str, Any]:
    entered: dict[str, Any] = {}
    for name, schema in _schemas(preview).items():
        if schema["x-kind"] == "table":
            entered[name] = [
                {key: posted.get(f"field.{name}.{at}.{key}", value) for key, value in row.items()}
                for at, row in enumerate(preview.values[name])
            ]
        elif f"field.{name}" in posted:
            entered[name] = posted[f"field.{name}"]
    return entered


def _confirmation(
    posted: QueryDict, preview: Preview, offered: Iterable[Budget], bill: Bill | None
) -> confirming.Confirmation:
    supplier, corrections = identity.by_id(posted.get("supplier")), _corrections(posted, preview)
    # A line that was emptied is dropped, and those after it move up.
    gone = [
        at for at, row in enumerate(corrections["line_items"], 1) if not any(map(entry.as_text, row.values()))
    ]
    rows = [
        (at and at - bisect(gone, at), amount, target)
        for at, amount, target in posted_rows(posted, "amount", "target")
        if at not in gone
    ]
    items = budgets.items(rows, offered)
    return confirming.Confirmation(
        preview=posted.get("preview", ""),
        supplier=supplier and supplier.id,
        new_supplier=posted.get("supplier") == NEW,
        corrections=corrections,
        despite_checks="despite_checks" in posted,
        answers={
            key.removeprefix("answer."): str(posted[key]) for key in posted if key.startswith("answer.")
        },
        items=items,
        replace=bool(bill and items),
    )


def picture(request: HttpRequest, bill: None, document_id: int, at: int, turn: int) -> HttpResponse:
    with previewing.opened(paperless.client().paper(document_id)) as file:
        if at not in file.numbers:
            raise Http404
        return HttpResponse(file.render(at, DPI, turn % 360), content_type="image/jpeg")


def send(request: HttpRequest, bill: None, document_id: int) -> HttpResponse:
    arrival = paperless.arrival(paperless.client().paper(document_id))
    is_new = parcels.take(actor=Actor.from_request(request), arrival=arrival).is_new
    messages.success(request, f"{arrival.file_name} is {'now' if is_new else 'already'} in Aradus.")
    return redirect("admin:pipeline_workitem_changelist")


def card(bill: Bill) -> dict[str, Any]:
    stating = Printing.objects.filter(revision__bill=bill).values("item__delivery__artifact")
    ours = Delivery.objects.filter(channel=Delivery.Channel.PAPERLESS, artifact__in=stating)
    links = {each.requested[paperless.URL]: each.file_name for each in ours}
    may_itemise = bill.direction == Bill.Direction.PAYABLE and paperless.is_connected()
    return {"bill": bill, "links": links.items(), "may_itemise": may_itemise}


def _view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Finds the bill, if the address names one, and shows a refusal as a page with its status."""

    def answer(request: HttpRequest, pk: UUID | None = None, **ids: int) -> HttpResponse:
        bill = get_object_or_404(queries.live(), pk=pk) if pk else None
        try:
            Actor.from_request(request).require(Right.REVIEW)
            return view(request, bill, **ids)
        except Refused as refusal:
            context = {"refusal": refusal, "document_id": refusal.status == 400 and ids.get("document_id")}
            return page(request, "paperless/refused.html", "Paperless", status=refusal.status, **context)

    return admin.site.admin_view(answer)


urlpatterns = [
    path("", _view(pick), name="paperless"),
    path("<int:document_id>/", _view(check), name="paperless_check"),
    path("<int:document_id>/<int:at>-<int:turn>.jpg", _view(picture), name="paperless_page"),
    path("<int:document_id>/send", _view(require_POST(send)), name="paperless_send"),
    path("bill/<uuid:pk>/", _view(pick), name="paperless"),
    path("bill/<uuid:pk>/<int:document_id>/", _view(check), name="paperless_check"),
]
