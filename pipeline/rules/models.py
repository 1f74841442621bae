from django.db import models

from aradus.records.models import BusinessObject
from aradus.tenancy.tables import TenantKey, TenantModel
from pipeline.documents.models import Document
from pipeline.records.models import EvidenceBinding


class Citation(TenantModel):
    """A record's number that an evidence document quotes. With no binding, it waits for that record."""

    document = TenantKey(Document, related_name="+")
    number_key = models.CharField()
    issuer = TenantKey(BusinessObject, null=True, related_name="+", db_index=False)
    any_issuer = models.BooleanField(help_text="Whether its policy attaches it to another party's record.")
    binding = TenantKey(EvidenceBinding, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(name="citations_by_number", fields=["organization", "number_key"])]
