from dataclasses import replace
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from aradus.api.fields import read
from aradus.api.paging import chosen
from aradus.api.parsing import JsonParser
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from aradus.webhooks import callbacks
from pipeline.api import results
from pipeline.api.schemas import RESULT
from pipeline.channels import hints, uploads
from pipeline.inbox.models import WorkItem
from pipeline.reading.inputs.limits import MAX_BYTES
from pipeline.review import operations as review
from pipeline.runs import advancing, receiving

MAX_KEY_LENGTH = 255


class UploadSerializer(serializers.Serializer[None]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text="Up to 100 documents, ZIP archives or saved messages.",
    )
    uri = serializers.CharField(required=False, help_text="Where to fetch a file, in place of sending it.")
    document_type = serializers.CharField(required=False, help_text="What every document is.")
    shipment = serializers.CharField(
        required=False, help_text="A number of the shipment that they belong to."
    )
    schema_id = serializers.ChoiceField(["invoice_v4", "invoice_v3"], required=False, allow_blank=True)
    callback_url = serializers.CharField(
        required=False, allow_blank=True, max_length=2000, help_text="Each result is posted there, signed."
    )


class AcceptedSerializer(serializers.Serializer[None]):
    extraction_id = serializers.UUIDField()
    status = serializers.ChoiceField(list(results.WITH_STATUS))
    extraction_ids = serializers.ListField(
        child=serializers.UUIDField(), required=False, help_text="All of them, if there were several files."
    )
    refused = serializers.ListField(child=serializers.DictField(), required=False)


class ReviewSerializer(serializers.Serializer[None]):
    reviewer = serializers.CharField(
        max_length=200, required=False, help_text="Recorded with the token's name."
    )
    corrections = serializers.DictField(
        default=dict, help_text="New values by field. A table is given whole."
    )
    confirmed = serializers.ListField(child=serializers.CharField(), default=list)


class RetrySerializer(serializers.Serializer[None]):
    password = serializers.CharField(
        default="", trim_whitespace=False, help_text="For a locked PDF; not stored."
    )


class Extractions(GenericViewSet[WorkItem]):
    queryset = WorkItem.objects.none()
    parser_classes = (JsonParser, MultiPartParser, FormParser)
    lookup_value_converter = "uuid"

    @extend_schema(
        request={"multipart/form-data": UploadSerializer},
        responses={202: AcceptedSerializer},
        parameters=[OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER)],
    )
    def create(self, request: Request) -> Response:
        """Takes in files. The answer comes once they are safely stored; the same bytes keep their id."""
        # Far past the limit it is refused unread. Nearer, the sender finishes and so is sure to see the answer.
        if (length := request.headers.get("Content-Length", "")).isdecimal() and int(length) > 4 * MAX_BYTES:
            receiving.check_size(int(length))
        body, key = read(request, UploadSerializer), request.headers.get("Idempotency-Key", "")
        if len(key) > MAX_KEY_LENGTH:
            raise Refused(f"An Idempotency-Key may have {MAX_KEY_LENGTH} characters.", code="invalid")
        actor, files, uri = Actor.from_request(request), body.pop("file", []), body.pop("uri", "")
        if bool(files) == bool(uri):
            raise serializers.ValidationError({"file": "Send a file or a uri, but not both."})
        said = hints.requested(body.pop("document_type", ""), body.pop("shipment", ""))
        if url := body.pop("callback_url", ""):
            body["callback_url"] = callbacks.admit(actor=actor, url=url)
        files = files or [uploads.fetch(actor=actor, uri=uri)]
        items, refused = uploads.take_all(actor=actor, files=files, key=key, requested=body | said)
        answer = {"extraction_id": items[0].id, "status": results.status(items[0])}
        if len(items) > 1 or refused:
            answer["extraction_ids"] = [each.id for each in items]
            answer["refused"] = [
                {"file": name, "code": why.code, "detail": str(why)} for name, why in refused
            ]
        return Response(answer, status=202)

    @extend_schema(
        responses={200: RESULT},
        parameters=[OpenApiParameter("status", enum=list(results.WITH_STATUS))],
    )
    def list(self, request: Request) -> Response:
        """Results, newest first."""
        items = results.extractions().filter(deleted_at=None)
        if status := chosen(request, "status", results.WITH_STATUS):
            items = items.filter(results.WITH_STATUS[status])
        return self.get_paginated_response(
            results.describe(request, [*(self.paginate_queryset(items) or [])])
        )

    @extend_schema(responses={200: RESULT})
    def retrieve(self, request: Request, pk: UUID) -> Response:
        """One result, with its values as they stand after any review."""
        return Response(results.describe(request, [item_or_404(pk)])[0])

    @extend_schema(request={"application/json": ReviewSerializer}, responses={200: RESULT})
    @action(detail=True, methods=["post"])
    def review(self, request: Request, pk: UUID) -> Response:
        """Corrects and confirms fields. A record that was already written follows the correction."""
        item, body, actor = item_or_404(pk), read(request, ReviewSerializer), Actor.from_request(request)
        if reviewer := body.get("reviewer"):
            actor = replace(actor, name=f"{reviewer} (via {actor.name})")
        review.review(
            actor=actor, item_id=item.id, corrections=body["corrections"], confirmed=body["confirmed"]
        )
        advancing.advance_now(item.id)
        return self.retrieve(request, pk)

    @extend_schema(request={"application/json": RetrySerializer}, responses={202: AcceptedSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: UUID) -> Response:
        """Tries a failed extraction again."""
        item, body = item_or_404(pk), read(request, RetrySerializer)
        receiving.try_again(actor=Actor.from_request(request), item=item, password=body["password"])
        return Response({"extraction_id": item.id, "status": results.status(item_or_404(pk))}, status=202)


def item_or_404(pk: UUID) -> WorkItem:
    return get_object_or_404(results.extractions(), pk=pk)
