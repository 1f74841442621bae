from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from aradus.api.fields import read
from aradus.tenancy.actors import Actor
from aradus.webhooks.publishing import Described
from logistics.shipments import queries
from logistics.shipments.api import ShipmentInFullSerializer
from logistics.shipments.models import Shipment
from logistics.tracking import entries, timeline
from logistics.tracking.facts import LABELS


class TrackedValueSerializer(serializers.Serializer[Any]):
    fact = serializers.ChoiceField(list(LABELS), source="claim.fact")
    value = serializers.CharField(source="claim.value")
    unit = serializers.CharField(source="claim.unit")
    confirmed = serializers.BooleanField(source="is_confirmed")
    refused = serializers.CharField(source="refusal", help_text="Why, or empty.")
    source = serializers.CharField(source="claim.source")  # type: ignore[assignment]
    source_name = serializers.CharField(source="observation.title")
    reference = serializers.CharField(source="claim.reference", help_text="A paper's is its extraction id.")
    observed_at = serializers.DateTimeField(source="observation.stated_at", allow_null=True)
    received_at = serializers.DateTimeField(source="observation.created_at")


class TrackedUnitSerializer(serializers.Serializer[Any]):
    number = serializers.CharField(help_text="Empty for a shipment with no containers.")
    status = serializers.CharField()
    last_free_day = serializers.DateField(allow_null=True)
    free_days_left = serializers.IntegerField(allow_null=True)
    values = TrackedValueSerializer(many=True)


class WatchSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="connection.name")
    polled_at = serializers.DateTimeField(allow_null=True)
    next_poll_at = serializers.DateTimeField(allow_null=True)
    fault = serializers.CharField()


class TrackingSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    reducer_version = serializers.IntegerField()
    values = TrackedValueSerializer(many=True)
    units = TrackedUnitSerializer(many=True)
    observations = TrackedValueSerializer(many=True)
    provider = WatchSerializer(source="watch", allow_null=True)


class TrackingEntrySerializer(serializers.Serializer[Any]):
    fact = serializers.ChoiceField(list(LABELS))
    value = serializers.CharField(help_text="A date, a port's name or code, a number of days, or a name.")
    units = serializers.ListField(child=serializers.CharField(), default=list, max_length=1000)


def _tracking(shipment: Shipment, status: int = 200) -> Response:
    return Response(TrackingSerializer(timeline.describe(shipment)).data, status=status)


class Tracking(APIView):
    @extend_schema(responses=TrackingSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """Where the shipment is, with the source of each value."""
        return _tracking(get_object_or_404(Shipment, pk=pk))

    @extend_schema(request=TrackingEntrySerializer, responses={201: TrackingSerializer})
    def post(self, request: Request, pk: UUID) -> Response:
        """Enters a milestone, an estimate or a destination. One that breaks a rule answers 409."""
        shipment, body = get_object_or_404(Shipment, pk=pk), read(request, TrackingEntrySerializer)
        entries.enter(actor=Actor.from_request(request), shipment=shipment, **body)
        return _tracking(shipment, 201)


class Entry(APIView):
    @extend_schema(responses={200: TrackingSerializer})
    def delete(self, request: Request, pk: UUID, reference: str) -> Response:
        """Takes back what a person entered."""
        shipment = get_object_or_404(Shipment, pk=pk)
        entries.take_back(actor=Actor.from_request(request), shipment=shipment, reference=reference)
        return _tracking(shipment)


def announced(shipment_id: str) -> Described:
    shipment = queries.shipments().get(id=shipment_id)
    tracking = TrackingSerializer(timeline.describe(shipment) | {"observations": []}).data
    # Only what says where the goods are, or every poll and every midnight would be news.
    for unit in tracking["units"]:
        del unit["free_days_left"]
    told = {name: tracking[name] for name in ("values", "units")}
    return "shipment.changed", {**ShipmentInFullSerializer(shipment).data, "tracking": told}


urlpatterns = [
    path("shipments/<uuid:pk>/tracking", Tracking.as_view()),
    path("shipments/<uuid:pk>/tracking/<str:reference>", Entry.as_view()),
]
