from django.db import models
from django.db.models import F, Q

from aradus.records.models import BusinessRecord
from aradus.tenancy.tables import TenantKey, TenantModel


class Party(BusinessRecord):
    name = models.CharField(max_length=200)
    name_key = models.CharField(editable=False)
    country = models.CharField(max_length=2, blank=True)
    address = models.TextField(blank=True)
    is_own = models.BooleanField("our company", default=False)
    merged_into = TenantKey("self", null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "parties"
        indexes = [
            models.Index(name="parties_by_name", fields=["organization", "name_key"]),
            models.Index(name="own_entities", fields=["organization"], condition=Q(is_own=True)),
        ]
        constraints = [
            models.CheckConstraint(name="party_has_a_name", condition=~Q(name_key="")),
            models.CheckConstraint(name="party_is_not_merged_into_itself", condition=~Q(merged_into=F("id"))),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def tax_ids(self) -> list[str]:
        return [each.value for each in self.identifiers.all() if each.kind == Identifier.Kind.TAX_ID]


class PartyRole(TenantModel):
    class Role(models.TextChoices):
        SUPPLIER = "supplier"
        CUSTOMER = "customer"
        FORWARDER = "forwarder"
        OTHER = "other"

    party = TenantKey(Party, related_name="roles", db_index=False)
    role = models.CharField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(name="party_has_a_role_once", fields=["party", "role"])]


class Identifier(TenantModel):
    """Not unique across parties: branches of one company share a tax id."""

    class Kind(models.TextChoices):
        TAX_ID = "tax_id"

    party = TenantKey(Party, related_name="identifiers", db_index=False)
    kind = models.CharField(choices=Kind)
    value = models.CharField()
    key = models.CharField(
        help_text="The value without what is sometimes left off, such as a country prefix."
    )

    class Meta:
        indexes = [models.Index(name="identifiers_by_key", fields=["organization", "kind", "key"])]
        constraints = [
            models.UniqueConstraint(name="party_has_an_identifier_once", fields=["party", "kind", "value"])
        ]
