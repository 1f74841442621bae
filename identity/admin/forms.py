import re
from decimal import Decimal
from typing import Any

from django import forms

from identity.models import Contact, Kind, Party, PartyRole, Product
from identity.reference import countries

DAY = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class Lines(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _like(model: Any, name: str, **options: Any) -> forms.Field:
    return model._meta.get_field(name).formfield(**options)


def _countries() -> list[tuple[str, str]]:
    return [("", "Not known"), *sorted(countries.names().items(), key=lambda each: each[1])]


class PartyForm(forms.Form):
    name = _like(Party, "name")
    tax_ids = Lines(required=False, help_text="One to a line.")
    country = forms.ChoiceField(choices=_countries, required=False)
    address = _like(Party, "address", widget=forms.Textarea({"rows": 2}))
    roles = forms.MultipleChoiceField(
        choices=PartyRole.Role, required=False, widget=forms.CheckboxSelectMultiple
    )
    default_terms = _like(Party, "default_terms")
    is_own = _like(Party, "is_own", help_text="Bills to it are payable, and bills from it receivable.")
    is_intermediary = _like(Party, "is_intermediary")


class ContactForm(forms.Form):
    name = _like(Contact, "name")
    email = _like(
        Contact, "email", help_text="Authenticated mail from it counts as evidence of the supplier."
    )
    phone = _like(Contact, "phone")


class AccountForm(forms.Form):
    number = forms.CharField(
        label="IBAN or account number", help_text="Bills that name it will pass unasked."
    )
    note = forms.CharField(label="How you verified it", required=False, max_length=300)


class ProductForm(forms.Form):
    name = _like(Product, "name")
    sku = _like(Product, "sku")
    unit = _like(Product, "unit")
    packs = Lines(required=False, help_text="One to a line, in the product's unit: box = 12")
    barcodes = Lines(required=False, help_text="One to a line.")
    hs_code = _like(Product, "hs_code")

    def clean_packs(self) -> dict[str, Decimal]:
        packs = {}
        for line in self.cleaned_data["packs"]:
            match = re.fullmatch(r"([^=]*[^=\s])\s*=\s*([0-9]+(?:[.,][0-9]+)?)", line)
            if not match or match[1] in packs:
                raise forms.ValidationError(f"Write “{line}” once, as a unit, = and a number.")
            if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", match[2]):
                raise forms.ValidationError(
                    f"{match[2]} could be thousands or a decimal. Leave out the comma."
                )
            packs[match[1]] = Decimal(match[2].replace(",", "."))
        return packs


class AliasForm(forms.Form):
    text = forms.CharField(label="Printed as")
    kind = forms.ChoiceField(choices=Kind)
    means = forms.CharField(help_text="The record's exact name, tax id, SKU or code.")
    is_sku = forms.BooleanField(label="It is their SKU for a product", required=False)
    counterparty = forms.CharField(
        label="On documents from", required=False, help_text="A name or tax id. Empty for everyone's."
    )
    effective_from = forms.DateField(label="First day", required=False, widget=DAY)
    effective_until = forms.DateField(label="Last day", required=False, widget=DAY)


class EndForm(forms.Form):
    effective_until = forms.DateField(label="Last day", widget=DAY, help_text="By the document's date.")


class VesselForm(forms.Form):
    name = forms.CharField()
    imo = forms.CharField(label="IMO number")
