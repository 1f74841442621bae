from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListCreateAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from aradus import money
from aradus.api.fields import AmountField, read
from aradus.tenancy.actors import Actor
from settlement import queries as bills
from settlement.budgets import itemising, planning, queries
from settlement.budgets.itemising import Item
from settlement.budgets.models import Budget, BudgetLine, BudgetLink
from settlement.coding.api import optional_text
from settlement.models import Bill


class BudgetSerializer(serializers.ModelSerializer[Budget]):
    planned = AmountField(currency="currency")
    billed = AmountField(currency="currency")
    left = AmountField(currency="currency")

    class Meta:
        model = Budget
        fields = ("id", "name", "currency", "is_open", "planned", "billed", "left")


class Budgets(ListCreateAPIView[Budget]):
    serializer_class = BudgetSerializer

    def get_queryset(self) -> QuerySet[Budget]:
        return queries.budgets()

    def perform_create(self, serializer: serializers.BaseSerializer[Budget]) -> None:
        budget = planning.save_budget(actor=Actor.from_request(self.request), **serializer.validated_data)
        serializer.instance = queries.budgets().get(id=budget.id)


class BudgetLineSerializer(serializers.ModelSerializer[BudgetLine]):
    planned = AmountField(currency="budget.currency")
    billed = AmountField(currency="budget.currency", allow_null=True)
    bill = serializers.UUIDField(source="bill_id", allow_null=True)

    class Meta:
        model = BudgetLine
        fields = ("id", "description", "planned", "billed", "bill")


class NewBudgetLineSerializer(serializers.Serializer[None]):
    description = serializers.CharField(max_length=500)
    planned = serializers.DecimalField(**money.PRECISION, help_text="Including tax.")


class BudgetLines(ListCreateAPIView[BudgetLine]):
    serializer_class = BudgetLineSerializer
    queryset = BudgetLine.objects.none()

    def filter_queryset(self, queryset: Any) -> QuerySet[BudgetLine]:
        return queries.lines().filter(budget=get_object_or_404(Budget, pk=self.kwargs["pk"]))

    @extend_schema(request=NewBudgetLineSerializer)
    def post(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        budget, body = get_object_or_404(Budget, pk=kwargs["pk"]), read(request, NewBudgetLineSerializer)
        line = planning.save_line(actor=Actor.from_request(request), budget=budget, **body)
        return Response(BudgetLineSerializer(queries.lines().get(id=line.id)).data, status=201)


class BudgetItemSerializer(serializers.Serializer[None]):
    position = serializers.IntegerField(default=None, allow_null=True, help_text="The bill line's.")
    budget_line = serializers.UUIDField(default=None, allow_null=True)
    budget = serializers.UUIDField(
        default=None, allow_null=True, help_text="Makes a new line in this budget."
    )
    amount = optional_text(help_text="Including tax, or like `40%`. Empty takes the whole bill line.")
    description = optional_text(help_text="For a new line.")


class ItemiseSerializer(serializers.Serializer[None]):
    mode = serializers.ChoiceField(["append", "replace"], default="append")
    revision = serializers.IntegerField(
        default=None, help_text="Refused with 409 if it is no longer current."
    )
    items = BudgetItemSerializer(many=True)
    unlink = serializers.ListField(
        child=serializers.UUIDField(), default=list, help_text="Budget lines to take off."
    )


class BudgetLinkSerializer(serializers.ModelSerializer[BudgetLink]):
    budget = serializers.UUIDField(source="line.budget_id")
    budget_line = serializers.UUIDField(source="line_id")
    description = serializers.CharField(source="line.description")
    amount = AmountField(currency="line.budget.currency")

    class Meta:
        model = BudgetLink
        fields = ("budget", "budget_line", "description", "amount")


class ItemisationSerializer(serializers.Serializer[Any]):
    budget_lines = BudgetLinkSerializer(many=True)
    remaining = AmountField(currency="currency")


class BillBudgetLines(APIView):
    @extend_schema(responses=ItemisationSerializer)
    def get(self, request: Request, pk: UUID) -> Response:
        """The budget lines that the bill is linked to, and how much of it is left."""
        return _described(get_object_or_404(bills.bills(), pk=pk))

    @extend_schema(request=ItemiseSerializer, responses=ItemisationSerializer)
    def post(self, request: Request, pk: UUID) -> Response:
        """Assigns the bill's lines to new or existing budget lines, all or none."""
        bill, asked = get_object_or_404(bills.bills(), pk=pk), read(request, ItemiseSerializer)
        bill = itemising.itemise(
            actor=Actor.from_request(request),
            bill=bill,
            items=[Item(**each) for each in asked["items"]],
            replace=asked["mode"] == "replace",
            unlink=asked["unlink"],
            revision_no=asked["revision"],
        )
        return _described(bill)


def _described(bill: Bill) -> Response:
    return Response(ItemisationSerializer(itemisation(bill)).data)


def itemisation(bill: Bill) -> dict[str, Any]:
    links = queries.links_of(bill)
    return {"budget_lines": links, "remaining": queries.remaining(bill, links), "currency": bill.currency}


urlpatterns = [
    path("budgets", Budgets.as_view()),
    path("budgets/<uuid:pk>/lines", BudgetLines.as_view()),
    path("bills/<uuid:pk>/budget-lines", BillBudgetLines.as_view()),
]
