from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from aradus.api.fields import read
from aradus.tenancy.actors import Actor
from pipeline.api import results
from pipeline.parties import correcting
from pipeline.runs import advancing
from pipeline.runs.case import Case


class MatchedRecordSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    name = serializers.CharField()


class DocumentMatchSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField(help_text="`supplier`, `customer`, `own_entity`, or `line-1` and so on.")
    name = serializers.CharField()
    code = serializers.CharField()
    record = MatchedRecordSerializer(allow_null=True)
    evidence = serializers.CharField()
    candidates = serializers.ListField(child=serializers.DictField())


class DocumentMatchesSerializer(serializers.Serializer[Any]):
    matches = DocumentMatchSerializer(many=True)


class MatchCorrectionSerializer(serializers.Serializer[None]):
    subject = serializers.CharField()
    action = serializers.CharField(default="match", help_text="`match`, `create` or, for a line, `none`.")
    params = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="`party` or `product`; `remember` may be `no`."
    )


@extend_schema(request=MatchCorrectionSerializer, responses=DocumentMatchesSerializer)
@api_view(["GET", "POST"])
def matches(request: Request, pk: UUID) -> Response:
    """The parties and products that a document is matched to. Posting corrects one."""
    item = get_object_or_404(results.extractions(), pk=pk)
    if request.method == "POST":
        body = read(request, MatchCorrectionSerializer)
        correcting.correct(actor=Actor.from_request(request), item_id=item.id, **body)
        advancing.advance_now(item.id)
    return Response(DocumentMatchesSerializer({"matches": correcting.matches(Case(item))}).data)
