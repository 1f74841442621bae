from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from aradus import money
from aradus.api.fields import read
from aradus.api.paging import absolute
from aradus.tenancy.actors import Actor, Right
from identity.api.serializers import NamedPartySerializer
from pipeline.channels import paperless
from pipeline.reading import publishing
from settlement import queries
from settlement.api.shapes import BillSerializer
from settlement.budgets.api import BudgetItemSerializer, ItemisationSerializer, itemisation
from settlement.budgets.itemising import Item
from settlement.paperless import confirming, previewing


class PaperlessFilterSerializer(serializers.Serializer[None]):
    correspondent = serializers.IntegerField(default=None, allow_null=True, min_value=1)
    title = serializers.CharField(default="", allow_blank=True, max_length=200)
    page = serializers.IntegerField(default=1, min_value=1)


class PaperlessListSerializer(serializers.Serializer[Any]):
    results = serializers.ListField(child=serializers.DictField())
    next = serializers.URLField(allow_null=True)


class Correspondents(APIView):
    @extend_schema(responses=PaperlessListSerializer)
    def get(self, request: Request) -> Response:
        """Each with its `id` and `name`."""
        Actor.from_request(request).require(Right.REVIEW)
        return Response({"results": paperless.client().correspondents(), "next": None})


class Documents(APIView):
    @extend_schema(parameters=[PaperlessFilterSerializer], responses=PaperlessListSerializer)
    def get(self, request: Request) -> Response:
        """The latest added first, each with its `id`, `title`, `correspondent` and `created`."""
        Actor.from_request(request).require(Right.REVIEW)
        asked = read(request, PaperlessFilterSerializer)
        rows, has_more = paperless.client().documents(**asked)
        following = replace_query_param(absolute(request, request.get_full_path()), "page", asked["page"] + 1)
        return Response({"results": rows, "next": following if has_more else None})


class PreviewSerializer(serializers.Serializer[Any]):
    preview = serializers.CharField(help_text="Give it back when confirming.")
    result = serializers.DictField(help_text="As an extraction's: `data`, and `fields` with their flags.")
    suggested_supplier = NamedPartySerializer(allow_null=True)
    printed_supplier_name = serializers.CharField(allow_null=True)
    lines = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each with its `position`, `description` and `amount` with tax.",
    )
    bill = serializers.UUIDField(allow_null=True, help_text="Set if this file is recorded already.")


class Preview(APIView):
    @extend_schema(request=None, responses=PreviewSerializer)
    def post(self, request: Request, document_id: int) -> Response:
        """Reads the document, and stores nothing."""
        found = previewing.preview(actor=Actor.from_request(request), document_id=document_id)
        known, currency = previewing.recorded_as(found.paper), found.values["currency"] or ""
        answer = {
            "preview": found.token(),
            "result": publishing.result(found.paper.name, found.adapted, ""),
            "suggested_supplier": found.supplier,
            "printed_supplier_name": found.values["vendor_name"],
            "lines": [
                {
                    "position": each.position,
                    "description": each.title,
                    "amount": money.plain(each.gross, currency),
                }
                for each in found.lines(known)
            ],
            "bill": known and known.id,
        }
        return Response(PreviewSerializer(answer).data)


class ConfirmationSerializer(serializers.Serializer[None]):
    preview = serializers.CharField()
    supplier = serializers.UUIDField(default=None, allow_null=True)
    new_supplier = serializers.BooleanField(default=False, help_text="Adds the one that `vendor_name` names.")
    corrections = serializers.DictField(default=dict)
    despite_checks = serializers.BooleanField(default=False, help_text="Even if corrected sums disagree.")
    answers = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="A choice's `value`, by its question's `key`."
    )
    items = BudgetItemSerializer(many=True, default=list)
    mode = serializers.ChoiceField(["append", "replace"], default="append")


class ConfirmedSerializer(ItemisationSerializer):
    bill = BillSerializer()


class Confirm(APIView):
    @extend_schema(request=ConfirmationSerializer, responses=dict.fromkeys((200, 201), ConfirmedSerializer))
    def post(self, request: Request, document_id: int, pk: UUID | None = None) -> Response:
        """Writes the bill, its link and its budget lines, all or none. A repeat answers 200 and changes nothing."""
        actor, bill = Actor.from_request(request), get_object_or_404(queries.live(), pk=pk) if pk else None
        body = read(request, ConfirmationSerializer)
        body |= {"items": [Item(**each) for each in body["items"]], "replace": body.pop("mode") == "replace"}
        preview = previewing.preview(actor=actor, document_id=document_id)
        made, is_new = confirming.confirm(
            actor=actor, preview=preview, asked=confirming.Confirmation(**body), bill=bill
        )
        answer = ConfirmedSerializer({"bill": made, **itemisation(made)})
        return Response(answer.data, status=201 if is_new else 200)


urlpatterns = [
    path("paperless/correspondents", Correspondents.as_view()),
    path("paperless/documents", Documents.as_view()),
    path("paperless/documents/<int:document_id>/preview", Preview.as_view()),
    path("paperless/documents/<int:document_id>/confirm", Confirm.as_view()),
    path("bills/<uuid:pk>/paperless/<int:document_id>/confirm", Confirm.as_view()),
]
