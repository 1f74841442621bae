from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.decorators import action, api_view
from rest_framework.mixins import CreateModelMixin, DestroyModelMixin, UpdateModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from aradus.api.fields import read
from aradus.errors import invalid
from aradus.tenancy.actors import Actor
from identity import aliases, operations, queries
from identity.api import serializers
from identity.models import Alias, BankAccount, Contact, Party, Product, Vessel
from identity.resolution import Setting
from identity.resolution.lookup import look_up

searched = extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("q")]))
of_a_party = extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("party", UUID)]))


class Records(CreateModelMixin, ReadOnlyModelViewSet[Any]):
    lookup_value_converter = "uuid"
    http_method_names = ["get", "post", "patch", "delete"]

    @property
    def actor(self) -> Actor:
        return Actor.from_request(self.request)

    def filtered_by(self, name: str) -> str:
        return self.request.query_params.get(name, "") if self.action == "list" else ""

    def of_party(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(party=party) if (party := self.filtered_by("party")) else rows


@searched
class Parties(UpdateModelMixin, Records):
    """Suppliers, customers and the organization's own companies. Merged ones are not listed."""

    serializer_class = serializers.PartySerializer

    def get_queryset(self) -> QuerySet[Party]:
        text = self.filtered_by("q")
        listed = queries.search(text) if text else queries.parties()
        return (listed if self.action == "list" else Party.objects).prefetch_related("roles", "identifiers")

    def perform_create(self, form: Any) -> None:
        form.instance = operations.add_party(actor=self.actor, **form.validated_data)

    def perform_update(self, form: Any) -> None:
        form.instance = operations.edit_party(actor=self.actor, party=form.instance, **form.validated_data)

    @extend_schema(request=serializers.MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: UUID) -> Response:
        """Merges this duplicate into another party, and answers that one."""
        party, body = self.get_object(), read(request, serializers.MergeSerializer)
        return Response(
            self.get_serializer(operations.merge_parties(actor=self.actor, party=party, **body)).data
        )


@of_a_party
class Contacts(UpdateModelMixin, DestroyModelMixin, Records):
    """People and addresses at a party."""

    serializer_class = serializers.ContactSerializer

    def get_queryset(self) -> QuerySet[Contact]:
        return self.of_party(Contact.objects.all())

    def perform_create(self, form: Any) -> None:
        form.instance = operations.save_contact(actor=self.actor, contact=Contact(**form.validated_data))

    def perform_update(self, form: Any) -> None:
        if form.validated_data.pop("party", form.instance.party) != form.instance.party:
            raise invalid("party", "A contact stays with its party.")
        operations.save_contact(actor=self.actor, contact=form.instance, **form.validated_data)

    def perform_destroy(self, contact: Contact) -> None:
        operations.remove_contact(actor=self.actor, contact=contact)


@of_a_party
class BankAccounts(DestroyModelMixin, Records):
    """Verified accounts. Adding one takes an admin; deleting one retires it."""

    serializer_class = serializers.BankAccountSerializer

    def get_queryset(self) -> QuerySet[BankAccount]:
        return self.of_party(BankAccount.objects.filter(retired_at=None, party__merged_into=None))

    def perform_create(self, form: Any) -> None:
        form.instance = operations.enter_bank_account(actor=self.actor, **form.validated_data)

    def perform_destroy(self, account: BankAccount) -> None:
        operations.retire_bank_account(actor=self.actor, account=account)


@searched
class Products(UpdateModelMixin, Records):
    """What the organization buys and sells."""

    serializer_class = serializers.ProductSerializer

    def get_queryset(self) -> QuerySet[Product]:
        text = self.filtered_by("q")
        return (queries.search_products(text) if text else Product.objects).prefetch_related(
            "packs", "identifiers"
        )

    def perform_create(self, form: Any) -> None:
        form.instance = operations.save_product(
            actor=self.actor, product=form.instance, **form.validated_data
        )

    def perform_update(self, form: Any) -> None:
        self.perform_create(form)


@searched
class Aliases(DestroyModelMixin, Records):
    """Other spellings. One that collides comes back with `is_contested`, and opens a task."""

    serializer_class = serializers.AliasSerializer

    def get_queryset(self) -> QuerySet[Alias]:
        return aliases.search(text) if (text := self.filtered_by("q")) else aliases.live()

    def perform_create(self, form: Any) -> None:
        values = dict(form.validated_data)
        names = {"means": values.pop("target_id"), "counterparty": values.pop("counterparty_id", None) or ""}
        form.instance = operations.enter_alias(actor=self.actor, **names, **values)

    def perform_destroy(self, alias: Alias) -> None:
        operations.retire_alias(actor=self.actor, alias=alias)

    @extend_schema(request=serializers.AliasEndSerializer)
    @action(detail=True, methods=["post"])
    def end(self, request: Request, pk: UUID) -> Response:
        """Documents dated after `last_day` no longer match by it."""
        alias, body = self.get_object(), read(request, serializers.AliasEndSerializer)
        return Response(self.get_serializer(operations.end_alias(actor=self.actor, alias=alias, **body)).data)


class Vessels(Records):
    """Posting a known IMO number renames its vessel."""

    serializer_class = serializers.VesselSerializer
    queryset = Vessel.objects.all()

    def perform_create(self, form: Any) -> None:
        form.instance = operations.save_vessel(actor=self.actor, **form.validated_data)


@extend_schema(parameters=[serializers.MatchQuerySerializer], responses=serializers.ResolutionSerializer)
@api_view()
def match(request: Request) -> Response:
    """Which record a name or code stands for. It writes nothing."""
    query = read(request, serializers.MatchQuerySerializer)
    found = look_up(query["kind"], query["name"], query["code"], Setting(counterparty=query["counterparty"]))
    return Response(serializers.ResolutionSerializer(found).data)
