"""The options that a tenant has about bills. None waives the check of a bank account."""

from decimal import Decimal
from typing import Any

from django import forms

from aradus import money
from aradus.policies.cascade import Scope
from aradus.policies.queries import Policies, today
from aradus.policies.types import PolicyType
from settlement.models import Bill


class ControlsForm(forms.Form):
    ask_about_near_duplicates = forms.BooleanField(
        label="Ask about a bill for the same amount with a close number or date", initial=True, required=False
    )
    close_days = forms.IntegerField(
        label="Dates are close within this many days", initial=3, min_value=0, max_value=180
    )


class ApprovalForm(forms.Form):
    four_eyes = forms.BooleanField(
        label="Two people must see a bill before it is paid",
        help_text="Whoever entered it cannot approve it or verify its bank account. If nobody did, two approve.",
        initial=False,
        required=False,
    )
    automatic_up_to = forms.DecimalField(
        label="Approve bills automatically up to", min_value=0, required=False, **money.PRECISION
    )
    currency = forms.ChoiceField(
        label="Currency of that limit",
        choices=[("", "None"), *money.CHOICES],
        initial="",
        required=False,
    )

    def clean(self) -> None:
        if self.cleaned_data.get("automatic_up_to") and not self.cleaned_data.get("currency"):
            self.add_error("currency", "A limit needs its currency.")


def _tolerance(label: str, **options: Any) -> forms.DecimalField:
    return forms.DecimalField(label=label, initial=Decimal(0), min_value=0, **money.PRECISION, **options)


class OrderMatchingForm(forms.Form):
    match_against = forms.ChoiceField(
        label="A bill's goods must have been",
        initial="received",
        choices=[("received", "Received"), ("shipped", "Shipped or received"), ("ordered", "Ordered")],
        help_text="“Ordered” is a two-way match, as for services. Only a goods receipt is your own people's word.",
    )
    approve_matched = forms.BooleanField(
        label="A bill that matches approves itself", initial=True, required=False
    )
    price_percent = _tolerance("A price may differ by this many percent", max_value=100)
    quantity_percent = _tolerance("Goods may exceed the order by this many percent", max_value=100)
    other_charges = _tolerance(
        "Charges that are not on the order may come to", help_text="In the bill's own currency."
    )
    needs_order = forms.BooleanField(
        label="Ask about a bill that has no order",
        help_text="Usually set for single suppliers. No policy approves such a bill.",
        initial=False,
        required=False,
    )


TYPES = (
    PolicyType(
        "order_matching", "Order matching", OrderMatchingForm, about="When a bill matches what was agreed."
    ),
    PolicyType("controls", "Duplicate bills", ControlsForm, about="When two bills look like one."),
    PolicyType("approval", "Approval", ApprovalForm, about="What a bill needs before it may be paid."),
)


def of_bill(policy_type: str, bill: Bill, rules: Policies | None = None) -> dict[str, Any]:
    role = "supplier" if bill.direction == Bill.Direction.PAYABLE else "customer"
    scope = Scope(counterparty_role=role, counterparty_id=bill.counterparty_id, document_type=bill.doc_class)
    return (rules or today()).options(policy_type, scope)
