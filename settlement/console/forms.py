from typing import Any

from django import forms

from aradus import money
from aradus.tenancy.context import current_organization_id
from aradus.tenancy.models import User
from identity.choosing import PartyChoice
from pipeline.typed_fields import Amount, Currency, Day, PartiesForm
from settlement.models import Bill, Payment, Settlement


class BillChoice(forms.ModelChoiceField[Bill]):
    def label_from_instance(self, bill: Bill) -> str:
        return f"{bill.number or 'No number'} of {bill.issued_on}, balance {money.display(bill.balance, bill.currency)}"


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=2000)


class PostingForm(forms.Form):
    posted_on = Day(
        required=False, help_text="When it was entered in the accounts. Empty if it has not been."
    )


class PaymentForm(forms.Form):
    amount = Amount(help_text="Negative for a refund.")
    paid_on = Day()
    method = forms.ChoiceField(choices=[each for each in Payment.Method.choices if each[0] != "offset"])
    reference = forms.CharField(max_length=200, required=False)
    allow_overpayment = forms.BooleanField(label="More was paid than is owed", required=False)
    key = forms.CharField(max_length=200, widget=forms.HiddenInput)


class ScheduleForm(forms.Form):
    instalments = forms.CharField(
        widget=forms.Textarea({"rows": 6}),
        required=False,
        max_length=20_000,
        help_text="One on each line, like “30 April 2026: 250.00”. Leave it empty to remove the schedule.",
    )

    def clean_instalments(self) -> list[tuple[Any, Any]]:
        rows = [line.partition(":") for line in self.cleaned_data["instalments"].splitlines() if line.strip()]
        if not all(colon for _, colon, _ in rows):
            raise forms.ValidationError("Put a colon between each day and its amount.")
        return [(Day().clean(day), Amount().clean(amount)) for day, _, amount in rows]


class SettlementForm(forms.Form):
    settlement = forms.ChoiceField(
        label="Settled by", choices=Settlement, help_text="Only transfers are listed to pay."
    )


class PrepaymentForm(forms.Form):
    amount = Amount(
        help_text="Once approved it is listed to pay, and deducted from the invoices that follow."
    )


class VerificationForm(forms.Form):
    number = forms.CharField(label="Account", widget=forms.TextInput({"readonly": True}))
    how = forms.CharField(
        label="How you verified it",
        max_length=2000,
        help_text="Ring the supplier on a number that you already had, not one from this bill or its email.",
    )


class OtherBillForm(forms.Form):
    other = BillChoice(None, label="Bill")


class PlacementForm(forms.Form):
    other = BillChoice(
        None, label="Invoice", required=False, empty_label="None: keep it as open credit or debit"
    )


class TypedBillForm(PartiesForm):
    document_type = forms.ChoiceField(label="Kind", choices=Bill.Class)
    direction = forms.ChoiceField(choices=[("payable", "From a supplier"), ("receivable", "To a customer")])
    counterparty = PartyChoice(label="Supplier or customer")
    entity = forms.ModelChoiceField[Any](None, label="Our company", required=False)
    invoice_number = forms.CharField(label="Number", max_length=200, required=False)
    invoice_date = Day(label="Date")
    due_date = Day(required=False)
    payment_terms = forms.CharField(label="Terms", max_length=200, required=False)
    currency = Currency()
    total = Amount(label="Total with tax")
    tax = Amount(required=False)
    withholding = Amount(required=False)
    prepaid_amount = Amount(label="Already paid", required=False)
    settlement = forms.ChoiceField(label="Settled by", choices=Settlement)
    bank_account = forms.CharField(max_length=200, required=False)
    order_number = forms.CharField(label="Order", max_length=200, required=False)
    original_number = forms.CharField(label="Invoice it adjusts", max_length=200, required=False)
    is_separate = forms.BooleanField(label="It is separate from any bill that it resembles", required=False)


class LineForm(forms.Form):
    description = forms.CharField(max_length=2000, required=False)
    sku = forms.CharField(label="SKU", max_length=200, required=False)
    quantity = Amount(required=False)
    unit_price = Amount(required=False)
    amount = Amount()


LineForms = forms.formset_factory(LineForm, extra=4, can_delete=True, can_delete_extra=False)


class LimitForm(PartiesForm):
    user = forms.ModelChoiceField[User](None, label="Member")
    amount = Amount(label="May approve up to")
    currency = Currency()
    entity = forms.ModelChoiceField[Any](None, label="Our company", required=False, empty_label="Any")
    counterparty = PartyChoice(label="Supplier", required=False, empty_label="Any")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        members = User.objects.filter(memberships__organization=current_organization_id())
        self.fields["user"].queryset = members.order_by("email")  # type: ignore[attr-defined]
