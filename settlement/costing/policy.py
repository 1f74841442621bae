from django import forms

from aradus import money
from aradus.policies.types import PolicyType
from settlement.costing.spreading import BASES

CHOICES = [(each, each.capitalize()) for each in BASES]


class LandedCostForm(forms.Form):
    freight_by = forms.ChoiceField(label="Spread freight by", choices=CHOICES, initial="weight")
    duty_by = forms.ChoiceField(label="Spread duty by", choices=CHOICES, initial="value")
    charges_by = forms.ChoiceField(label="Spread other charges by", choices=CHOICES, initial="value")
    currency = forms.ChoiceField(
        label="State it in",
        choices=[("", "The currency of the goods"), *money.CHOICES],
        initial="",
        required=False,
    )


TYPE = PolicyType(
    "landed_cost", "Landed cost", LandedCostForm, about="How a shipment's costs reach its products."
)
