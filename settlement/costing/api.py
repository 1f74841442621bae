from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from aradus.api.fields import AmountField, CurrencyField, one_of, read
from identity import queries as identity
from logistics.freight.shapes import RatesSerializer
from logistics.shipments.models import Shipment
from settlement.costing.landed import LandedCost
from settlement.costing.month_end import MonthEnd

Shape = serializers.Serializer[Any]


class SpreadingSerializer(Shape):
    by = serializers.ChoiceField(["value", "weight", "quantity"], required=False, help_text="For every cost.")
    currency = CurrencyField(required=False)


class LandedSumsSerializer(Shape):
    goods = AmountField(source="value", currency="currency", allow_null=True)
    freight = AmountField(source="shares.freight", currency="currency")
    duty = AmountField(source="shares.duty", currency="currency")
    charges = AmountField(source="shares.charges", currency="currency")
    total = AmountField(
        currency="currency", allow_null=True, help_text="Null while a price or a rate is missing."
    )


class LandedProductSerializer(LandedSumsSerializer):
    product = serializers.UUIDField(allow_null=True)
    description = serializers.CharField(source="title")
    quantity = AmountField()
    unit = serializers.CharField()
    is_billed = serializers.BooleanField(help_text="Otherwise it is valued at the order's price.")
    unit_cost = AmountField(currency="currency", allow_null=True)


class LandedChargeSerializer(Shape):
    description = serializers.CharField()
    counts_as = serializers.CharField(
        source="column", help_text="freight, duty, charges, or tax, which is left out."
    )
    amount = AmountField(currency="currency")
    source = serializers.CharField()  # type: ignore[assignment]
    bill = serializers.UUIDField(allow_null=True)
    remark = serializers.CharField()


class LandedCostSerializer(RatesSerializer):
    products = LandedProductSerializer(source="goods", many=True)
    sums = LandedSumsSerializer()
    costs = LandedChargeSerializer(many=True)
    spread_by = serializers.DictField(child=serializers.CharField())


class ShipmentLandedCost(APIView):
    @extend_schema(parameters=[SpreadingSerializer], responses=LandedCostSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """What each of its products cost to land, before recoverable tax."""
        landed = LandedCost(get_object_or_404(Shipment, pk=pk), **read(request, SpreadingSerializer))
        return Response(LandedCostSerializer(landed).data)


class AsOfSerializer(Shape):
    day = serializers.DateField(required=False, help_text="The last of the month before, if left out.")
    entity = one_of(identity.parties().filter(is_own=True), required=False)


class MonthEndTotalSerializer(Shape):
    entity = serializers.UUIDField(source="entity.id", allow_null=True)
    section = serializers.CharField()
    currency = serializers.CharField()
    items = serializers.IntegerField()
    amount = AmountField(currency="currency")


class OpenGoodsSerializer(Shape):
    entity = serializers.UUIDField(allow_null=True)
    order = serializers.UUIDField()
    order_number = serializers.CharField()
    order_line = serializers.UUIDField()
    description = serializers.CharField()
    quantity = AmountField()
    currency = serializers.CharField()
    amount = AmountField(currency="currency", allow_null=True)


class UnvaluedShipmentSerializer(Shape):
    id = serializers.UUIDField()
    number = serializers.CharField()


class MonthEndSerializer(Shape):
    day = serializers.DateField()
    totals = MonthEndTotalSerializer(many=True)
    in_transit = OpenGoodsSerializer(many=True)
    received_not_billed = OpenGoodsSerializer(many=True)
    unvalued_shipments = UnvaluedShipmentSerializer(source="unvalued", many=True)


class MonthEndReport(APIView):
    @extend_schema(parameters=[AsOfSerializer], responses=MonthEndSerializer)
    def get(self, request: Request) -> Response:
        """The bills behind its totals are at `/v1/bills?unposted_on=`."""
        return Response(MonthEndSerializer(MonthEnd(**read(request, AsOfSerializer))).data)


urlpatterns = [
    path("shipments/<uuid:pk>/landed-cost", ShipmentLandedCost.as_view()),
    path("month-end", MonthEndReport.as_view()),
]
