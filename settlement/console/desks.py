"""The pages that span bills: the approval queue, what is to pay, ageing, and approval limits."""

from datetime import timedelta
from decimal import Decimal, InvalidOperation
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from aradus import money
from aradus.console.access import allowed
from aradus.console.forms import submitted
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.exports import files
from aradus.tenancy.actors import Actor, Right
from identity import queries as identity
from identity.models import Party
from settlement import ledger, queries, reports
from settlement.approvals import approving, limits
from settlement.console import forms
from settlement.models import NOTICES_FIRST, ApprovalLimit, Bill
from settlement.payments.operations import kept_elsewhere

PER_PAGE = 50
TO_PAY = (
    *("entity", "counterparty", "number", "due_on", "to_pay", "currency"),
    *("current__bank_account", "current__payment_reference"),
)
HORIZONS = {"": "All", "0": "Due by today", "7": "Within 7 days", "30": "Within 30 days"}


def approvals(request: HttpRequest) -> HttpResponse:
    is_quiet = "waiting" in request.GET
    waiting = queries.to_approve(waiting=is_quiet).select_related(None)
    waiting = waiting.order_by(NOTICES_FIRST, "id")
    shown = Paginator(
        waiting.prefetch_related("counterparty", "entity", "current", "adjustments__current"), PER_PAGE
    )
    listed = shown.get_page(request.GET.get("p"))
    rows = [(bill, ledger.to_approve(bill, list(bill.adjustments.all()))) for bill in listed]
    tabs = {"is_quiet": is_quiet, "quiet": queries.to_approve(waiting=True).count()}
    return page(request, "settlement/approvals.html", "Approvals", listed=listed, rows=rows, tabs=tabs)


@require_POST
def approve(request: HttpRequest) -> HttpResponse:
    """Takes one bill's button, or else the ticked ones. Each is posted as ID/REVISION/AMOUNT, as it was shown."""
    actor = allowed(request, Right.APPROVE)
    try:
        posted = [each.split("/") for each in request.POST.getlist("one") or request.POST.getlist("ticked")]
        seen = {UUID(bill): (int(revision), Decimal(amount)) for bill, revision, amount in posted}
    except (ValueError, InvalidOperation):
        raise Http404 from None
    outcomes = list(approving.approve_many(actor=actor, seen=seen).values())
    for refusal in (each for each in outcomes if isinstance(each, Refused)):
        messages.error(request, str(refusal))
    states = [each.state for each in outcomes if isinstance(each, Bill)]
    for state, said in (
        (Bill.State.APPROVED, "Approved"),
        (Bill.State.RECORDED, "Passed to a second approver:"),
    ):
        if count := states.count(state):
            messages.success(request, f"{said} {count} bill{'s' * (count > 1)}.")
    if not seen:
        messages.error(request, "Tick the bills to approve.")
    return (
        redirect("admin:settlement_bill_change", *seen)
        if "stay" in request.POST and len(seen) == 1
        else redirect("approvals")
    )


def to_pay(request: HttpRequest) -> HttpResponseBase:
    today, horizon = timezone.localdate(), request.GET.get("days", "")
    bills = queries.to_pay().select_related(None).prefetch_related("counterparty__bank_accounts", "entity")
    if horizon and horizon in HORIZONS:
        bills = bills.filter(Q(due_on__lte=today + timedelta(int(horizon))) | Q(due_on=None))
    if entity := identity.by_id(request.GET.get("entity")):
        bills = bills.filter(entity=entity)
    if currency := request.GET.get("currency"):
        bills = bills.filter(currency=currency) if currency in money.CURRENCIES else bills.none()
    if (suffix := request.GET.get("export")) in ("csv", "xlsx"):
        headers = ["Our company", "Supplier", "Number", "Due", "To pay", "Bank account", "Reference"]
        rows = bills.select_related("current").only(*TO_PAY).iterator(files.AT_ONCE)
        return files.download("To pay", suffix, headers, map(_to_pay_row, rows))
    groups: list[Any] = list(
        bills.values("entity", "currency")
        .annotate(amount=Sum("to_pay"), count=Count("*"))
        .order_by("entity", "currency")
    )
    names = Party.objects.in_bulk({each["entity"] for each in groups} - {None})
    paginator = Paginator(bills.prefetch_related("current"), PER_PAGE)
    paginator.count = sum(each["count"] for each in groups)
    listed = paginator.get_page(request.GET.get("p"))
    return page(
        request,
        "settlement/to_pay.html",
        "To pay",
        listed=listed,
        kept=kept_elsewhere(Actor.from_request(request), listed),
        groups=[each | {"name": names.get(each["entity"])} for each in groups],
        horizons=HORIZONS,
        horizon=horizon,
        today=today,
    )


def _to_pay_row(bill: Bill) -> list[Any]:
    due = (bill.due_on, money.display(bill.to_pay, bill.currency))
    reference = bill.head.payment_reference or bill.number
    return [
        str(bill.entity or ""),
        bill.counterparty.name,
        bill.number,
        *due,
        bill.pay_into,
        reference,
    ]


def ageing(request: HttpRequest) -> HttpResponseBase:
    rows = reports.ageing(timezone.localdate())
    if (suffix := request.GET.get("export")) in ("csv", "xlsx"):
        headers = ["Direction", "Our company", "Currency", *reports.BUCKETS.values(), "Total"]
        cells = (
            [each.direction, str(each.entity or ""), each.currency, *each.buckets.values(), each.total]
            for each in rows
        )
        return files.download("Ageing", suffix, headers, cells)
    return page(request, "settlement/ageing.html", "Ageing", rows=rows, buckets=reports.BUCKETS.values())


def approval_limits(request: HttpRequest, limit_id: UUID | None = None) -> HttpResponse:
    actor = allowed(request, Right.ADMINISTER)
    limit = get_object_or_404(ApprovalLimit, id=limit_id) if limit_id else None
    if limit and request.method == "POST":
        limits.remove_limit(actor=actor, limit=limit)
        return redirect("approval_limits")
    form = forms.LimitForm(request.POST or None)
    if submitted(form, lambda: limits.set_limit(actor=actor, **form.cleaned_data)):
        return redirect("approval_limits")
    rows = ApprovalLimit.objects.select_related("user", "entity", "counterparty").order_by("user__name", "id")
    return page(request, "settlement/limits.html", "Approval limits", form=form, limits=rows)
