from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from aradus.api.fields import read
from aradus.api.paging import chosen
from aradus.tenancy.actors import Actor
from pipeline.runs import advancing
from pipeline.tasks import operations
from pipeline.tasks.models import Task


class TaskSerializer(serializers.ModelSerializer[Task]):
    extraction_id = serializers.UUIDField(source="item.extraction_id", allow_null=True)

    class Meta:
        model = Task
        fields = (
            "id",
            "kind",
            "status",
            "extraction_id",
            "summary",
            "payload",
            "choices",
            "resolution",
            "created_at",
        )


class ResolveSerializer(serializers.Serializer[None]):
    action = serializers.CharField(help_text="`accept`, or the action of one of the task's choices.")
    params = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="That choice's params."
    )


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("status", enum=Task.Status.values)]))
class Tasks(ReadOnlyModelViewSet[Task]):
    """Questions that a person must answer."""

    serializer_class = TaskSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Task]:
        tasks = Task.objects.filter(item__deleted_at=None).select_related("item")
        status = self.action == "list" and chosen(self.request, "status", Task.Status.values)
        return tasks.filter(status=status) if status else tasks

    @extend_schema(request=ResolveSerializer)
    @action(detail=True, methods=["post"])
    def resolve(self, request: Request, pk: UUID) -> Response:
        """Answers a task. Sending the same answer again changes nothing."""
        task, body = self.get_object(), read(request, ResolveSerializer)
        task = operations.resolve(actor=Actor.from_request(request), task=task, **body)
        advancing.advance_now(task.item_id)
        return Response(TaskSerializer(task).data)
