"""Reading an extraction again, and splitting its file again."""

from uuid import UUID

from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from aradus.api.fields import read
from aradus.tenancy.actors import Actor
from pipeline.api import results
from pipeline.api.extractions import AcceptedSerializer, item_or_404
from pipeline.reprocessing import operations, shadows
from pipeline.reprocessing.models import Comparison
from pipeline.review import sources
from pipeline.splitting import operations as splitting
from pipeline.splitting import queries as parts


class SplitSerializer(serializers.Serializer[None]):
    documents = serializers.CharField(help_text="All of the file's pages, as in `1-2 3:packing_list 4-6`.")
    orphaning = serializers.BooleanField(default=False, help_text="An admin's answer to `would_orphan`.")


class PartsSerializer(serializers.Serializer[None]):
    extraction_ids = serializers.ListField(child=serializers.UUIDField())


class ComparisonSerializer(serializers.ModelSerializer[Comparison]):
    status = serializers.ChoiceField(["queued", "done", "failed"])

    differences = serializers.ListField(
        child=serializers.DictField(), allow_null=True, help_text="Null until it has been read."
    )

    class Meta:
        model = Comparison
        fields = ("id", "created_at", "status", "differences", "failure")


@extend_schema(request=None, responses={202: AcceptedSerializer})
@api_view(["POST"])
def reprocess(request: Request, pk: UUID) -> Response:
    """Reads it again. People's decisions apply again, and the old reading is kept."""
    operations.reprocess(actor=Actor.from_request(request), item_id=item_or_404(pk).id)
    return Response({"extraction_id": pk, "status": results.status(item_or_404(pk))}, status=202)


@extend_schema(methods=["GET"], responses=ComparisonSerializer)
@extend_schema(methods=["POST"], request=None, responses={202: ComparisonSerializer})
@api_view(["GET", "POST"])
def shadow(request: Request, pk: UUID) -> Response:
    """POST starts a reading that changes nothing. GET answers with the latest one's differences."""
    item = item_or_404(pk)
    if request.method == "POST":
        begun = shadows.begin(actor=Actor.from_request(request), item_id=item.id)
        return Response(ComparisonSerializer(begun).data, status=202)
    if (latest := item.comparisons.order_by("id").last()) is None:
        raise Http404
    return Response(ComparisonSerializer(latest).data)


@extend_schema(request={"application/json": SplitSerializer}, responses={202: PartsSerializer})
@api_view(["POST"])
def split(request: Request, pk: UUID) -> Response:
    """Splits its file again. A document that keeps its pages and its type is not touched."""
    item = item_or_404(pk)
    splitting.resegment(actor=Actor.from_request(request), item=item, **read(request, SplitSerializer))
    return Response({"extraction_ids": [each.id for each in parts.of_file(item)]}, status=202)


@extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
@api_view()
def file(request: Request, pk: UUID) -> FileResponse:
    """The file as it came or, if it holds other documents too, a PDF of this one's pages."""
    return sources.own_pages(request, item_or_404(pk))
