"""The bills that wait for coding, one bill's coding form, and its card on the bill's page."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from aradus import money
from aradus.console.forms import number
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from settlement import queries as bills
from settlement.coding import operations, queries
from settlement.coding.operations import Entered
from settlement.coding.proposing import KINDS
from settlement.coding.queries import Coder
from settlement.models import Bill

PAGE_SIZE = 50
IN_CARD = 12


def waiting(request: HttpRequest) -> HttpResponse:
    found = list(queries.to_code()[: PAGE_SIZE + 1])
    context: dict[str, Any] = {
        "bills": found[:PAGE_SIZE],
        "more": len(found) > PAGE_SIZE,
        "has_codes": queries.has_codes(),
    }
    return page(request, "coding/waiting.html", "Bills to code", **context)


def posted_rows(data: QueryDict, *columns: str) -> list[tuple[Any, ...]]:
    """The rows of a form whose inputs repeat, each led by the position of its bill line."""
    rows = zip(*(data.getlist(name) for name in ("position", *columns)), strict=False)
    return [(number(position), *rest) for position, *rest in rows]


def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    bill, refusal = get_object_or_404(bills.live(), pk=pk), None
    entered = [Entered(*row) for row in posted_rows(request.POST, "amount", *KINDS) if row[0] is not None]
    if request.method == "POST":
        actor, revision_no = Actor.from_request(request), number(request.POST.get("revision", ""))
        try:
            operations.code_bill(actor=actor, bill=bill, entered=entered, revision_no=revision_no)
        except Refused as refused:
            refusal, entered = refused, [] if refused.code == "stale" else entered
        else:
            messages.success(request, f"The coding of {bill} is saved.")
            return redirect("bills_to_code") if "queue" in request.GET else redirect(bill)
    coder = Coder(bill)
    context: dict[str, Any] = {
        "bill": bill,
        "lines": _lines(coder, entered),
        "codes": coder.codes,
        "kinds": KINDS,
    }
    return page(request, "coding/edit.html", f"Code {bill}", refusal=refusal, **context)


def _lines(coder: Coder, entered: Sequence[Entered]) -> list[dict[str, Any]]:
    typed: dict[int, list[Entered]] = {}
    for each in entered:
        typed.setdefault(each.position, []).append(each)
    lines = []
    for part in coder.parts:
        coding = coder.coding(part)
        stored = [
            Entered(
                part.position,
                money.plain(share.amount, coder.bill.currency) if len(coding.shares) > 1 else "",
                *(str(getattr(share, kind) or "") for kind in KINDS),
            )
            for share in coding.shares
        ]
        lines.append({"part": part, "coding": coding, "rows": typed.get(part.position, stored)})
    return lines


def card(bill: Bill) -> dict[str, Any]:
    coder = Coder(bill)
    if (
        bill.doc_class == Bill.Class.PROFORMA
        or bill.merged_into_id
        or not (coder.splits or queries.has_codes())
    ):
        return {}
    return {
        "bill": bill,
        "lines": [(part, coder.coding(part)) for part in coder.parts[:IN_CARD]],
        "more": max(len(coder.parts) - IN_CARD, 0),
        "is_complete": coder.is_complete,
    }


urlpatterns = [
    path("", admin.site.admin_view(waiting), name="bills_to_code"),
    path("<uuid:pk>/", admin.site.admin_view(edit), name="code_bill"),
]
