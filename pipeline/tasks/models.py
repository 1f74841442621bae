from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q

from aradus.records.models import BusinessObject
from aradus.tenancy.tables import TenantKey, TenantModel


class Task(TenantModel):
    class Status(models.TextChoices):
        OPEN = "open"
        RESOLVED = "resolved"
        DISMISSED = "dismissed", "No longer needed"

    item = TenantKey("pipeline.WorkItem", related_name="tasks")
    kind = models.CharField()
    key = models.CharField(blank=True, help_text="Tells an item's tasks of one kind apart.")
    business_object = TenantKey(BusinessObject, null=True, related_name="+")
    summary = models.CharField()
    payload = models.JSONField()
    choices = models.JSONField(help_text="The answers on offer. `accept` takes the one marked as proposed.")
    waits_on = ArrayField(models.CharField(), default=list, help_text="Keys of records that could settle it.")
    status = models.CharField(choices=Status, default=Status.OPEN)
    resolution = models.JSONField(default=dict, help_text="The action that was taken, and its outcome.")
    resolved_by = models.JSONField(
        default=dict, encoder=DjangoJSONEncoder, help_text="The actor's signature."
    )
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(name="tasks_by_status", fields=["organization", "status", "id"]),
            models.Index(
                name="open_questions", fields=["organization", "kind", "key"], condition=Q(status="open")
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                name="question_is_open_once", fields=["item", "kind", "key"], condition=Q(status="open")
            ),
            models.CheckConstraint(
                name="resolved_task_has_a_resolution",
                condition=~Q(status="resolved") | Q(resolution__has_key="action"),
            ),
        ]
