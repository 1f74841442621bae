"""What the freight calls take and answer."""

from typing import Any

from rest_framework import serializers

from aradus.api.fields import AmountField, CurrencyField, amount, one_of, text
from commercial import queries as orders
from identity import queries as identity
from identity.api.serializers import NamedPartySerializer
from logistics.freight import queries
from logistics.freight.forms import MOST_CONTAINERS
from logistics.freight.models import Booking, ExchangeRate, FreightQuote, FreightRequest
from logistics.shipments.models import Shipment

CARGO = ("containers", "equipment", "weight_kg", "volume_m3")


def _figure() -> serializers.DecimalField:
    return amount(required=False, allow_null=True, normalize_output=True)


class CargoSerializer(serializers.Serializer[Any]):
    containers = serializers.IntegerField(required=False, allow_null=True, max_value=MOST_CONTAINERS)
    equipment = text(50)
    weight_kg = _figure()
    volume_m3 = _figure()


class FreightRequestSerializer(CargoSerializer, serializers.ModelSerializer[FreightRequest]):
    order = one_of(orders.orders(), required=False, allow_null=True)
    currency = CurrencyField(help_text="What its quotes are compared in.")

    class Meta:
        model = FreightRequest
        fields = ("id", "number", "order", "mode", "origin", "destination", "ready_on", *CARGO, "currency")


class FreightChargeSerializer(serializers.Serializer[Any]):
    description = serializers.CharField(max_length=500)
    basis = text()
    quantity = _figure()
    unit_price = _figure()
    amount = _figure()
    currency = CurrencyField(required=False, help_text="If not the quote's.")


class NewFreightQuoteSerializer(serializers.Serializer[None]):
    forwarder = one_of(identity.parties().filter(is_own=False))
    request = one_of(FreightRequest.objects.all(), required=False, allow_null=True)
    number = serializers.CharField(source="document_number", max_length=200)
    issued_on = serializers.DateField(source="issue_date", required=False)
    valid_from = serializers.DateField(required=False, allow_null=True)
    valid_until = serializers.DateField(required=False, allow_null=True)
    revision_marker = text()
    mode = serializers.ChoiceField(Shipment.Mode.choices, required=False)
    origin = text()
    destination = text()
    transit_days = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=999)
    currency = CurrencyField()
    charges = serializers.ListField(child=FreightChargeSerializer(), source="line_items", max_length=200)


class QuotePlacingSerializer(serializers.Serializer[None]):
    request = one_of(FreightRequest.objects.all(), allow_null=True)


class FreightQuoteSerializer(serializers.ModelSerializer[FreightQuote]):
    forwarder = NamedPartySerializer()
    revision = serializers.IntegerField(source="head.revision_no")
    extraction_id = serializers.UUIDField(source="head.item_id", allow_null=True)
    transit_days = serializers.CharField(source="head.values.transit_days", allow_null=True)
    charges = FreightChargeSerializer(source="head.charges", many=True)

    class Meta:
        model = FreightQuote
        fields = (
            *("id", "number", "forwarder", "revision", "extraction_id", "request"),
            *("origin", "destination", "valid_until", "transit_days", "charges"),
        )


class ComparingSerializer(serializers.Serializer[None]):
    currency = CurrencyField(required=False)
    day = serializers.DateField(required=False, help_text="Of the exchange rates. Today, if left out.")


class PricedChargeSerializer(serializers.Serializer[Any]):
    description = serializers.CharField()
    currency = serializers.CharField()
    amount = AmountField(currency="currency", allow_null=True)


class ComparedChargeSerializer(serializers.Serializer[Any]):
    charge = serializers.CharField()
    quoted = PricedChargeSerializer(many=True)
    amount = AmountField(currency="currency", allow_null=True)


class OfferSerializer(serializers.Serializer[Any]):
    quote = FreightQuoteSerializer()
    total = AmountField(
        currency="currency", allow_null=True, help_text="Null if a charge has no price or no rate."
    )
    is_expired = serializers.BooleanField()
    is_cheapest = serializers.BooleanField()
    charges = ComparedChargeSerializer(many=True, source="cells")


class RatesSerializer(serializers.Serializer[Any]):
    """For a result that converts."""

    currency = serializers.CharField()
    rates = serializers.ListField(child=serializers.CharField(), source="exchange.stated")
    missing_rates = serializers.ListField(child=serializers.CharField(), source="exchange.lacking")


class QuoteComparisonSerializer(RatesSerializer):
    day = serializers.DateField()
    offers = OfferSerializer(many=True)


class BookSerializer(serializers.Serializer[None]):
    number = serializers.CharField(max_length=200)
    bl_number = text()
    departs_on = serializers.DateField(required=False, allow_null=True)
    accept_expired = serializers.BooleanField(
        default=False, help_text="Otherwise an expired quote answers 409."
    )


class NewBookingSerializer(BookSerializer, CargoSerializer):
    quote = one_of(queries.quotes())
    request = one_of(FreightRequest.objects.all(), required=False, allow_null=True)
    revision = serializers.IntegerField(
        source="revision_no", required=False, help_text="409 if no longer current."
    )
    number = text()


class BookingSerializer(CargoSerializer, serializers.ModelSerializer[Booking]):
    quote = serializers.UUIDField(source="revision.quote_id")
    revision = serializers.IntegerField(source="revision.revision_no")
    charges = PricedChargeSerializer(many=True, source="agreed")

    class Meta:
        model = Booking
        fields = (
            "id",
            "state",
            "number",
            "request",
            "quote",
            "revision",
            "shipment",
            "departs_on",
            *CARGO,
            "charges",
        )


class ExchangeRateSerializer(serializers.ModelSerializer[ExchangeRate]):
    rate = serializers.DecimalField(max_digits=24, decimal_places=12, normalize_output=True)

    class Meta:
        model = ExchangeRate
        fields = ("id", "day", "base", "currency", "rate")
