from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from aradus.records.models import BusinessObject
from aradus.tenancy.tables import TenantKey, TenantModel
from pipeline.documents.models import Document
from pipeline.runs.models import Run

LIVE = Q(superseded_at=None)


class Materialization(TenantModel):
    """One writing of a document's decided values to a record."""

    run = TenantKey(Run, related_name="materializations")
    document = TenantKey(Document, related_name="materializations", db_index=False)
    target_type = models.CharField()
    sequence = models.PositiveIntegerField()
    digest = models.CharField()
    decision_ids = ArrayField(models.UUIDField(), help_text="The decisions that stood when it was written.")

    changeable = ()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="document_is_materialized_in_sequence", fields=["document", "target_type", "sequence"]
            )
        ]


class EvidenceBinding(TenantModel):
    class Kind(models.TextChoices):
        SOURCE = "source", "The record was written from it"
        EVIDENCE = "evidence", "It supports the record"

    document = TenantKey(Document, related_name="bindings")
    business_object = TenantKey(BusinessObject, related_name="bindings")
    object_type = models.CharField()
    kind = models.CharField(choices=Kind)
    is_primary = models.BooleanField(default=True)
    materialization = TenantKey(Materialization, null=True, related_name="bindings", db_index=False)
    superseded_at = models.DateTimeField(null=True)

    changeable = ("superseded_at",)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="document_is_bound_to_a_record_once",
                fields=["document", "business_object", "kind"],
                condition=LIVE,
            ),
            models.UniqueConstraint(
                name="document_has_one_primary_record_of_a_type",
                fields=["document", "object_type", "kind"],
                condition=LIVE & Q(is_primary=True),
            ),
        ]
