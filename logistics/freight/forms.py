from typing import Any

from django import forms

from commercial import queries as orders
from identity.choosing import PartyChoice
from logistics.freight.models import FreightRequest
from logistics.shipments.models import Shipment
from pipeline.reading.values.folding import squeeze
from pipeline.typed_fields import Amount, Currency, Day

MOST_CONTAINERS = 9999


class ByNumber(forms.CharField):
    """A record, typed as its number. A list would be too long to choose from."""

    def __init__(self, among: Any, **options: Any) -> None:
        self.among = among
        super().__init__(required=False, max_length=200, **options)

    def prepare_value(self, value: Any) -> Any:
        return getattr(value, "number", value)

    def clean(self, value: Any) -> Any:
        if not (text := super().clean(value)):
            return None
        found = list(self.among.filter(number_key=squeeze(text))[:2])
        if len(found) != 1:
            raise forms.ValidationError("Several have that number." if found else "None has that number.")
        return found[0]


class CargoForm(forms.Form):
    containers = forms.IntegerField(required=False, min_value=1, max_value=MOST_CONTAINERS)
    equipment = forms.CharField(max_length=50, required=False, help_text="Such as 40HC.")
    weight_kg = Amount(label="Weight in kg", required=False)
    volume_m3 = Amount(label="Volume in m³", required=False)


class RequestForm(CargoForm):
    origin = forms.CharField(label="From", max_length=200)
    destination = forms.CharField(label="To", max_length=200)
    mode = forms.ChoiceField(choices=Shipment.Mode)
    ready_on = Day(required=False)
    order = ByNumber(orders.orders())
    currency = Currency(label="Compare quotes in")
    number = forms.CharField(max_length=50, required=False, help_text="Empty takes the next one.")

    field_order = ["origin", "destination", "mode", "ready_on", "containers", "equipment"]


class PlacingForm(forms.Form):
    request = ByNumber(FreightRequest.objects.all(), help_text="Its number, such as FR-0001.")


class QuoteForm(PlacingForm):
    forwarder = PartyChoice(limit_choices_to={"is_own": False})
    document_number = forms.CharField(label="Number", max_length=200)
    issue_date = Day(label="Date")
    valid_from = Day(required=False)
    valid_until = Day(required=False)
    revision_marker = forms.CharField(label="Revision", max_length=50, required=False)
    origin = forms.CharField(label="From", max_length=200, required=False)
    destination = forms.CharField(label="To", max_length=200, required=False)
    mode = forms.ChoiceField(choices=Shipment.Mode)
    transit_days = forms.IntegerField(label="Days in transit", required=False, min_value=0, max_value=999)
    currency = Currency()

    field_order = ["forwarder"]


class ChargeForm(forms.Form):
    description = forms.CharField(label="Charge", max_length=500)
    basis = forms.CharField(label="Per", max_length=100, required=False)
    quantity = Amount(required=False)
    unit_price = Amount(label="Rate")
    currency = Currency(required=False)


ChargeForms = forms.formset_factory(ChargeForm, extra=8, max_num=200, validate_max=True)


class BookingForm(forms.Form):
    number = forms.CharField(label="Booking number", max_length=200)
    bl_number = forms.CharField(
        label="Bill of lading or waybill",
        max_length=200,
        required=False,
        help_text="If it is already issued.",
    )
    departs_on = Day(required=False)
    accept_expired = forms.BooleanField(
        label="The forwarder honours the quote outside its dates", required=False
    )


class AllocationForm(BookingForm, CargoForm):
    number = forms.CharField(
        label="Booking number", max_length=200, required=False, help_text="Leave it empty to book later."
    )
    revision_no = forms.IntegerField(widget=forms.HiddenInput, label="")


class RateForm(forms.Form):
    day = Day(label="From day")
    base = Currency(label="One unit of")
    rate = forms.DecimalField(label="Is worth", help_text="With a decimal point.")
    currency = Currency(label="In")


class ComparingForm(forms.Form):
    currency = Currency(label="In", required=False)
    day = Day(label="At the rates of", required=False)
