from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ReadOnlyModelViewSet

from aradus.api.fields import AmountField
from identity.models import Party
from settlement import queries
from settlement.models import Bill, Line


class NamedPartySerializer(serializers.ModelSerializer[Party]):
    class Meta:
        model = Party
        fields = ("id", "name")


class LineSerializer(serializers.ModelSerializer[Line]):
    quantity = AmountField(allow_null=True)
    unit_price = AmountField(currency="revision.currency", allow_null=True)
    amount = AmountField(currency="revision.currency", allow_null=True)

    class Meta:
        model = Line
        fields = ("description", "sku", "quantity", "unit", "unit_price", "amount")


class BillSerializer(serializers.ModelSerializer[Bill]):
    number = serializers.CharField(source="current.number")
    supplier = NamedPartySerializer(source="issuer")
    counterparty = NamedPartySerializer()
    entity = NamedPartySerializer(source="current.entity", allow_null=True)
    issued_on = serializers.DateField(source="current.issued_on", allow_null=True)
    due_on = serializers.DateField(source="current.due_on", allow_null=True)
    currency = serializers.CharField(source="current.currency")
    subtotal = AmountField(source="current.subtotal", currency="current.currency", allow_null=True)
    tax = AmountField(source="current.tax", currency="current.currency", allow_null=True)
    total = AmountField(source="current.total", currency="current.currency")
    revision = serializers.IntegerField(source="current.revision_no")

    class Meta:
        model = Bill
        fields: tuple[str, ...] = (
            *("id", "number", "direction", "supplier", "counterparty", "entity", "issued_on", "due_on"),
            *("currency", "subtotal", "tax", "total", "revision", "state"),
        )


class BillWithLinesSerializer(BillSerializer):
    lines = LineSerializer(source="current.lines", many=True)
    extraction_id = serializers.UUIDField(source="current.materialization.document.item_id")

    class Meta(BillSerializer.Meta):
        fields = (*BillSerializer.Meta.fields, "lines", "extraction_id")


class Bills(ReadOnlyModelViewSet[Bill]):
    """Bills as their current revision has them. A single bill also has its lines."""

    def get_queryset(self) -> QuerySet[Bill]:
        return queries.standing_bills() if self.action == "list" else queries.bills()

    def get_serializer_class(self) -> type[BillSerializer]:
        return BillSerializer if self.action == "list" else BillWithLinesSerializer


router = SimpleRouter(trailing_slash=False)
router.register("bills", Bills, basename="bill")
urlpatterns = router.urls
