from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ReadOnlyModelViewSet

from identity import queries
from identity.models import Party, PartyRole


class PartySerializer(serializers.ModelSerializer[Party]):
    roles = serializers.SlugRelatedField[PartyRole](many=True, read_only=True, slug_field="role")
    tax_ids = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Party
        fields = ("id", "name", "country", "is_own", "roles", "tax_ids")


class Parties(ReadOnlyModelViewSet[Party]):
    """Suppliers, customers and the organization's own companies."""

    serializer_class = PartySerializer

    def get_queryset(self) -> QuerySet[Party]:
        return queries.parties().prefetch_related("roles", "identifiers")


router = SimpleRouter(trailing_slash=False)
router.register("parties", Parties, basename="party")
urlpatterns = router.urls
