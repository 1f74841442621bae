"""The card on a bill, the page that matches it anew, and what an order's page shows of its bills."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from aradus.console.forms import submitted
from aradus.console.pages import page
from aradus.tenancy.actors import Actor
from commercial import queries as commercial
from commercial import terms
from commercial.models import Order
from pipeline.typed_fields import Amount
from settlement import policies
from settlement.approvals import approving
from settlement.matching import billed, checking, operations, orders, queries, questions
from settlement.matching.models import LineMatch
from settlement.matching.operations import Pick
from settlement.models import Bill, Line

NOWHERE = "none"
MOST_OPTIONS = 3000


def card(bill: Bill) -> dict[str, Any]:
    findings = checking.examine(bill, policies.of_bill("order_matching", bill)).findings
    theirs = commercial.orders().filter(counterparty=bill.counterparty_id)
    is_left = bill.match == Bill.Match.MATCHED and bill.state == Bill.State.RECORDED
    return {
        "findings": findings,
        "can_match": bill.doc_class in checking.MATCHED
        and not bill.is_cancelled
        and (findings or theirs.exists()),
        "has_new_account": is_left and not approving.account_was_seen(bill),
        "doubt": is_left and approving.doubt(bill, findings),
    }


def of_order(order: Order) -> dict[str, Any]:
    if order.kind != Order.Kind.ORDER:
        return {}
    lines = list(order.lines.all())
    shipped, taken = queries.shipped(lines), queries.billed(lines)
    bills = Bill.objects.filter(id__in=LineMatch.objects.filter(order_line__in=lines).values("bill"))
    return {
        "rows": [
            (each, shipped.get(each.id), taken.get(each.id))
            for each in lines
            if each.id in shipped or each.id in taken
        ],
        "bills": bills.order_by("issued_on", "id"),
    }


class RematchForm(forms.Form):
    orders = forms.MultipleChoiceField(label="It is for", widget=forms.CheckboxSelectMultiple, required=False)
    another = forms.CharField(label="Another order's number", max_length=200, required=False)

    def __init__(self, posted: Any, bill: Bill) -> None:
        self.bill, current, rematch = bill, orders.of(bill.adjusts or bill), orders.rematch_of(bill)
        super().__init__(posted, initial={"orders": [str(each.id) for each in current]})
        offered = dict.fromkeys(current, "matched now") | dict(questions.likely(bill))
        self.fields["orders"].choices = [  # type: ignore[attr-defined]
            (str(each.id), f"{each.number} with {each.counterparty} ({evidence})")
            for each, evidence in offered.items()
        ]
        lines = [(str(each.id), f"{each.order.number}: {each}") for each in commercial.lines_of(current)]
        self.picks = rematch.lines if rematch else {}
        self.lines = self._worth_showing(MOST_OPTIONS // len(lines)) if lines else []
        for line in self.lines:
            picked, quantity = self.picks.get(billed.key(line), ("", None))
            choices = [("", "As Aradus finds it"), *lines, (NOWHERE, "On no order")]
            self.fields[f"line-{line.position}"] = forms.ChoiceField(
                choices=choices, initial=NOWHERE if picked is None else picked, required=False
            )
            counted = self.fields[f"quantity-{line.position}"] = Amount(
                initial=terms.number(quantity), required=False
            )
            counted.widget.attrs["aria-label"] = f"Quantity of line {line.position}"

    def _worth_showing(self, most: int) -> list[Line]:
        """Every line lists the whole order, so a long bill shows those that were picked, then the unmatched."""
        lines, matched = (
            list(self.bill.head.lines.all()),
            set(self.bill.matches.values_list("line", flat=True)),
        )
        lines.sort(key=lambda each: (billed.key(each) not in self.picks, each.id in matched))
        return sorted(lines[: len(self.picks) + max(most, 5)], key=lambda each: each.position)

    def rows(self) -> list[tuple[Any, ...]]:
        return [
            (each, self[f"line-{each.position}"], self[f"quantity-{each.position}"]) for each in self.lines
        ]

    def clean_another(self) -> list[UUID]:
        number = self.cleaned_data["another"]
        found = list(commercial.numbered(number).filter(side=orders.side_of(self.bill)))
        if number and not found:
            raise forms.ValidationError("No order has that number.")
        theirs = [each for each in found if each.counterparty_id == self.bill.counterparty_id]
        return [commercial.nearest(theirs or found, self.bill.issued_on).id] if found else []

    def save(self, actor: Actor) -> None:
        values = self.cleaned_data
        picks = {
            each.position: Pick(
                None if chosen == NOWHERE else UUID(chosen), values[f"quantity-{each.position}"]
            )
            for each in self.lines
            if (chosen := values[f"line-{each.position}"])
        }
        order_ids = [*map(UUID, values["orders"]), *values["another"]]
        operations.rematch(actor=actor, bill=self.bill, order_ids=order_ids, picks=picks)


def rematch(request: HttpRequest, bill: Bill) -> HttpResponse:
    actor = Actor.from_request(request)
    form = RematchForm(request.POST if request.method == "POST" else None, bill)
    if submitted(form, lambda: form.save(actor)):
        messages.success(request, "It is matched again.")
        return redirect(bill)
    return page(request, "matching/rematch.html", f"Match {bill}", bill=bill, form=form)
