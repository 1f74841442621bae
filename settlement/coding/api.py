from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListCreateAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from aradus import money
from aradus.api.fields import read
from aradus.api.paging import chosen
from aradus.tenancy.actors import Actor
from identity.models import Party
from settlement import queries as bills
from settlement.coding import chart, operations
from settlement.coding.models import Code
from settlement.coding.operations import Entered
from settlement.coding.proposing import KINDS
from settlement.coding.queries import Coder
from settlement.models import Bill


class CodeSerializer(serializers.ModelSerializer[Code]):
    entity = serializers.PrimaryKeyRelatedField(
        queryset=Party.objects.filter(is_own=True), default=None, allow_null=True
    )

    class Meta:
        model = Code
        fields = ("id", "kind", "code", "name", "rate", "entity", "is_active")
        validators: list[Any] = []


@extend_schema_view(get=extend_schema(parameters=[OpenApiParameter("kind", enum=KINDS)]))
class Codes(ListCreateAPIView[Code]):
    """Ledger accounts, tax codes and cost centres. One with no `entity` serves all of our companies."""

    serializer_class = CodeSerializer

    def get_queryset(self) -> QuerySet[Code]:
        kind = chosen(self.request, "kind", KINDS)
        return Code.objects.filter(kind=kind) if kind else Code.objects.all()

    def perform_create(self, serializer: serializers.BaseSerializer[Code]) -> None:
        serializer.instance = chart.save_code(
            actor=Actor.from_request(self.request), **serializer.validated_data
        )


def optional_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=500, **options)


class ShareSerializer(serializers.Serializer[None]):
    position = serializers.IntegerField(help_text="The bill line's. 0 is what no line accounts for.")
    amount = optional_text(
        help_text="Without tax, or like `40%`. Empty takes what the line's other shares leave."
    )
    account = optional_text()
    tax_code = optional_text()
    cost_centre = optional_text()
    description = serializers.CharField(read_only=True)
    is_settled = serializers.BooleanField(read_only=True, help_text="False for a proposal.")
    basis = serializers.CharField(read_only=True)


class CodingSerializer(serializers.Serializer[None]):
    revision = serializers.IntegerField(
        default=None, help_text="Refused with 409 if it is no longer current."
    )
    is_complete = serializers.BooleanField(read_only=True)
    shares = ShareSerializer(many=True)


class BillCoding(APIView):
    @extend_schema(responses=CodingSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """Each line's coding, settled or proposed."""
        return _described(get_object_or_404(bills.bills(), pk=pk))

    @extend_schema(request=CodingSerializer, responses=CodingSerializer)
    def put(self, request: Request, pk: UUID) -> Response:
        """Replaces the coding of the lines that are named. Send back what GET gave to accept it."""
        bill, body = get_object_or_404(bills.bills(), pk=pk), read(request, CodingSerializer)
        entered = [Entered(**each) for each in body["shares"]]
        actor, revision_no = Actor.from_request(request), body["revision"]
        return _described(
            operations.code_bill(actor=actor, bill=bill, entered=entered, revision_no=revision_no)
        )


def _described(bill: Bill) -> Response:
    coder = Coder(bill)
    shares = [
        {
            "position": part.position,
            "description": part.title,
            "amount": money.plain(share.amount, bill.currency),
            **{kind: getattr(getattr(share, kind), "code", "") for kind in KINDS},
            "is_settled": coding.is_settled,
            "basis": coding.basis,
        }
        for part, coding in zip(coder.parts, map(coder.coding, coder.parts), strict=True)
        for share in coding.shares
    ]
    return Response({"revision": bill.head.revision_no, "is_complete": coder.is_complete, "shares": shares})


urlpatterns = [path("codes", Codes.as_view()), path("bills/<uuid:pk>/coding", BillCoding.as_view())]
