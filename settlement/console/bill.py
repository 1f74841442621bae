"""A bill's page, and typing one in."""

from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from aradus.console import panels
from aradus.console.forms import submitted
from aradus.console.pages import attempt, page
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import queries as identity
from pipeline.records import queries as records
from pipeline.review import provenance
from settlement import ledger, queries
from settlement.console import actions, forms
from settlement.matching import screens as matching
from settlement.models import Bill
from settlement.payments.operations import KEPT_KEY, kept_elsewhere
from settlement.recording import heads, typed
from settlement.rules import balance
from settlement.rules.balance import Account


def show(request: HttpRequest, bill: Bill) -> HttpResponse:
    if bill.merged_into_id:
        return redirect("admin:settlement_bill_change", bill.merged_into_id)
    sums, versions = ledger.account(bill), queries.versions(bill)
    source = queries.source_among(versions[bill.head], bill.head) if bill.head in versions else bill.head
    bindings = list(records.of_record(bill.id))
    payments = list(bill.payments.all())
    asked, actor = ledger.to_approve(bill), Actor.from_request(request)
    keeper = kept_elsewhere(actor, [bill]).get(bill.id)
    return page(
        request,
        "settlement/bill.html" if source.materialization else "settlement/typed_bill.html",
        str(bill),
        bill=bill,
        offered=actions.offered(actor, bill, is_kept_elsewhere=bool(keeper)),
        keeper=keeper,
        kept={each.id for each in payments if keeper and each.key.startswith(KEPT_KEY)},
        sums=_sums(bill, sums),
        asked=asked,
        stamped_paid=bill.balance > 0
        and any(each.settlement in ledger.SETTLED for each in versions.get(bill.head, [])),
        approvals=ledger.approvals(bill, asked),
        known_accounts=identity.bank_accounts(bill.counterparty),
        open_credit=queries.peers(bill).filter(balance__lt=0).order_by("balance")[:5]
        if bill.balance > 0
        else [],
        instalments=balance.open_instalments(bill.schedule, bill.balance),
        adjustments=bill.adjustments.select_related("adjusted_revision").order_by("id"),
        payments=payments,
        undone={each.reverses_id for each in payments},
        revisions=bill.revisions.order_by("-revision_no"),
        bindings=bindings,
        panels=panels.rendered(request, bill),
        **matching.card(bill),
        history=audit.history(bill.id, *(each.document.item_id for each in bindings)),
        **(provenance.of(source.materialization) if source.materialization else {}),
    )


def _sums(bill: Bill, sums: Account) -> list[tuple[str, Decimal]]:
    """The steps from the total to the balance."""
    if bill.doc_class == Bill.Class.PROFORMA:
        steps = {"Prepayment": bill.prepayment, "Paid": -sums.paid, "Deducted from invoices": bill.deducted}
    elif sums.is_cancelled:
        steps = {"Paid": -sums.paid}
    else:
        steps = {
            "Debit notes": sums.debits,
            "Credit notes": -sums.credits,
            "Withholding": -sums.withholding,
            "Deposit or prepayment": -sums.deposit,
            "Paid": -sums.paid,
            "Paid, as its documents say": -sums.paid_elsewhere,
        }
    return [(title, amount) for title, amount in steps.items() if amount]


def pin(request: HttpRequest, bill: Bill) -> HttpResponse:
    chosen = request.POST.get("revision", "")
    number = int(chosen) if chosen.isdecimal() and len(chosen) < 9 else None
    done = f"Revision {number} is pinned." if number else "The pin is removed."
    attempt(
        request, lambda: heads.pin(actor=Actor.from_request(request), bill=bill, revision_no=number), done
    )
    return redirect(bill)


def type_in(request: HttpRequest, bill: Bill | None = None) -> HttpResponse:
    actor, posted, saved = Actor.from_request(request), request.POST or None, []
    if not actor.may(Right.REVIEW):
        return redirect("admin:settlement_bill_changelist")
    form = forms.TypedBillForm(posted, initial=_as_typed(bill) if bill else {})
    lines = forms.LineForms(posted, initial=list(bill.head.lines.values()) if bill else None)

    def save() -> None:
        entered = form.cleaned_data
        entered["line_items"] = [
            row for each in lines if (row := each.cleaned_data) and not row.get("DELETE")
        ]
        options = {name: entered[name] for name in ("counterparty", "entity", "direction", "is_separate")}
        saved.append(typed.type_in(actor=actor, entered=entered, correcting=bill, **options))

    if lines.is_valid() and submitted(form, save):
        messages.success(request, f"{saved[0]} is recorded.")
        return redirect(saved[0])
    return page(
        request,
        "settlement/type_in.html",
        f"Correct {bill}" if bill else "Type in a bill",
        form=form,
        lines=lines,
    )


def _as_typed(bill: Bill) -> dict[str, Any]:
    head, printing = bill.head, bill.head.printings.first()
    same = ("currency", "total", "tax", "payment_terms", "bank_account", "order_number", "original_number")
    return {
        **{name: getattr(head, name) for name in same},
        **{name: getattr(bill, name) for name in ("direction", "counterparty", "entity", "settlement")},
        "document_type": bill.doc_class,
        "invoice_number": head.number,
        "invoice_date": head.issued_on,
        "due_date": head.due_on,
        "withholding": head.withholding or None,
        "prepaid_amount": (printing and printing.prepaid) or None,
    }
