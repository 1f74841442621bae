from typing import Any
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from aradus.api.fields import one_of, read
from aradus.exports.files import WRITERS
from aradus.tenancy.actors import Actor
from erp.exporting import console, operations, queries
from erp.exporting.models import ExportBatch
from identity import queries as identity


class NewExportBatchSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITERS), default="csv", source="suffix")
    entity = one_of(identity.parties().filter(is_own=True), required=False)
    until = serializers.DateField(required=False, help_text="Only bills dated by then.")


class ExportBatchSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    number = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    actor = serializers.CharField(source="actor_name")
    bills = serializers.IntegerField(help_text="How many it holds.")
    file_name = serializers.CharField()


class ExportBatches(ReadOnlyModelViewSet[ExportBatch]):
    """Files of approved bills with their coding. No bill is in two."""

    lookup_value_converter = "uuid"
    serializer_class = ExportBatchSerializer
    queryset = queries.batches()

    @extend_schema(request=NewExportBatchSerializer, responses={201: ExportBatchSerializer})
    def create(self, request: Request) -> Response:
        """Makes a batch of the bills that wait, and marks them as posted. With none, it answers 409."""
        batch = operations.export(
            actor=Actor.from_request(request), **read(request, NewExportBatchSerializer)
        )
        return Response(ExportBatchSerializer(batch).data, status=201)

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Request, pk: UUID) -> FileResponse:
        """The same bytes each time."""
        return console.download(request, pk)
