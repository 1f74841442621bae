from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from aradus.api.fields import read
from aradus.tenancy.actors import Actor
from pipeline.api import results
from pipeline.inbox.models import WorkItem
from pipeline.linking import operations, queries
from pipeline.runs import advancing


class RelinkSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text="`shipment`, `order` or `bill`.")
    to = serializers.UUIDField(default=None, allow_null=True)
    instead_of = serializers.UUIDField(default=None, allow_null=True, help_text="The link that ends.")


class LinkSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    record = serializers.UUIDField()
    name = serializers.CharField()
    evidence = serializers.CharField()


class LinksSerializer(serializers.Serializer[Any]):
    links = LinkSerializer(many=True)


def relink(request: HttpRequest, item: WorkItem, values: dict[str, Any]) -> None:
    operations.relink(actor=Actor.from_request(request), item_id=item.id, **values)
    advancing.advance_now(item.id)


@extend_schema(request=RelinkSerializer, responses=LinksSerializer)
@api_view(["GET", "POST"])
def links(request: Request, pk: UUID) -> Response:
    """The shipments, orders and bills that a document is linked to. Posting adds, ends or replaces one link."""
    item = get_object_or_404(results.extractions(), pk=pk)
    if request.method == "POST":
        relink(request, item, read(request, RelinkSerializer))
    return Response(LinksSerializer({"links": queries.links_of(item)}).data)
