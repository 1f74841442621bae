"""What can be done to a bill from its page. Each action is a form whose fields are its operation's arguments."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django import forms as django_forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from aradus import money
from aradus.console.forms import submitted
from aradus.console.pages import page
from aradus.tenancy.actors import Actor, Right
from settlement import ledger, queries
from settlement.approvals import accounts, approving
from settlement.console import forms
from settlement.costing import posting
from settlement.models import Bill
from settlement.payments import adjustments
from settlement.payments import operations as payments
from settlement.recording import merging

State, Class = Bill.State, Bill.Class
EITHER = (Right.REVIEW, Right.APPROVE)


@dataclass(frozen=True)
class Action:
    label: str
    form: type[django_forms.Form]
    operation: Callable[..., object]
    applies: Callable[[Bill], object]
    rights: tuple[Right, ...] = EITHER
    initial: Callable[[Bill], dict[str, Any]] = lambda bill: {}
    others: Callable[[Bill], QuerySet[Bill]] | None = None


def _stopping(
    label: str, how: Bill.State, applies: Callable[[Bill], object], rights: tuple[Right, ...] = EITHER
) -> Action:
    return Action(label, forms.ReasonForm, partial(approving.stop, how=how), applies, rights)


def _schedule(bill: Bill) -> dict[str, str]:
    return {"instalments": "\n".join(f"{day}: {amount}" for day, amount in bill.schedule)}


ACTIONS = {
    "verify": Action(
        "Verify the bank account",
        forms.VerificationForm,
        accounts.verify_for,
        lambda bill: bill.state == State.STOPPED,
        initial=lambda bill: {"number": ledger.unverified_account(bill)},
    ),
    "pay": Action(
        "Record a payment",
        forms.PaymentForm,
        payments.record_payment,
        lambda bill: bill.state not in (State.APPLIED, State.PRELIMINARY),
        initial=lambda bill: {
            "amount": bill.to_pay or bill.balance or None,
            "paid_on": timezone.localdate(),
            "key": f"{payments.FORM_KEY}{uuid4()}",
        },
    ),
    "prepay": Action(
        "Raise a prepayment",
        forms.PrepaymentForm,
        payments.raise_prepayment,
        lambda bill: bill.doc_class == Class.PROFORMA,
        initial=lambda bill: {"amount": bill.prepayment or bill.total},
    ),
    "apply": Action(
        "Apply to an invoice",
        forms.PlacementForm,
        adjustments.place,
        lambda bill: bill.doc_class in adjustments.ADJUSTING,
        (Right.REVIEW,),
        lambda bill: {"other": bill.adjusts_id},
        lambda bill: queries.peers(bill).filter(doc_class=Class.INVOICE),
    ),
    "posted": Action(
        "Mark as posted",
        forms.PostingForm,
        posting.mark_posted,
        lambda bill: bill.doc_class != Class.PROFORMA and not bill.is_cancelled,
        initial=lambda bill: {"posted_on": bill.head.posted_on or timezone.localdate()},
    ),
    "set-off": Action(
        "Set off against a bill",
        forms.OtherBillForm,
        payments.set_off,
        lambda bill: bill.balance < 0,
        others=lambda bill: queries.peers(bill).filter(balance__gt=0),
    ),
    "schedule": Action(
        "Pay in instalments",
        forms.ScheduleForm,
        payments.set_schedule,
        lambda bill: bill.balance > 0,
        initial=_schedule,
    ),
    "settlement": Action(
        "Change how it is settled",
        forms.SettlementForm,
        payments.set_settlement,
        lambda bill: bill.doc_class in (Class.INVOICE, Class.DEBIT_NOTE, Class.PROFORMA),
        initial=lambda bill: {"settlement": bill.settlement},
    ),
    "merge": Action(
        "Merge into the bill it duplicates",
        forms.OtherBillForm,
        merging.merge,
        lambda bill: bill.stop,
        (Right.REVIEW,),
        others=lambda bill: queries.peers(bill).filter(doc_class=bill.doc_class),
    ),
    "release": Action("Release", forms.ReasonForm, approving.release, lambda bill: bill.stop),
    "hold": _stopping("Hold", State.ON_HOLD, lambda bill: not bill.stop and bill.balance > 0),
    "dispute": _stopping("Dispute", State.DISPUTED, lambda bill: bill.stop in ("", State.ON_HOLD)),
    "reject": _stopping("Reject", State.REJECTED, lambda bill: not bill.is_cancelled, (Right.APPROVE,)),
    "void": _stopping("Void", State.VOID, lambda bill: not bill.is_cancelled),
}


def offered(actor: Actor, bill: Bill, *, is_kept_elsewhere: bool) -> dict[str, str]:
    withheld = ("pay", "set-off") if is_kept_elsewhere else ()
    return {
        name: each.label
        for name, each in ACTIONS.items()
        if name not in withheld and each.applies(bill) and any(map(actor.may, each.rights))
    }


def show(request: HttpRequest, bill: Bill, name: str) -> HttpResponse:
    if name not in ACTIONS:
        raise Http404
    action = ACTIONS[name]
    form = action.form(request.POST if request.method == "POST" else None, initial=action.initial(bill))
    if action.others:
        form.fields["other"].queryset = action.others(bill)  # type: ignore[attr-defined]
    return _run(request, bill, action.label, form, partial(action.operation, bill=bill))


def reverse_payment(request: HttpRequest, bill: Bill, payment_id: UUID) -> HttpResponse:
    payment = get_object_or_404(bill.payments, id=payment_id)
    label = f"Reverse the payment of {money.display(payment.amount, payment.currency)}"
    return _run(
        request,
        bill,
        label,
        forms.ReasonForm(request.POST or None),
        partial(payments.reverse_payment, payment=payment),
    )


def _run(
    request: HttpRequest, bill: Bill, label: str, form: django_forms.Form, operation: Callable[..., object]
) -> HttpResponse:
    if submitted(form, lambda: operation(actor=Actor.from_request(request), **form.cleaned_data)):
        messages.success(request, "Saved.")
        return redirect(bill)
    return page(request, "settlement/action.html", str(bill), bill=bill, form=form, label=label)
