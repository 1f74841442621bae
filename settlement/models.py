from django.db import models
from django.db.models import Q

from aradus.money import PRECISION
from aradus.records.models import BusinessRecord
from aradus.tenancy.tables import TenantKey, TenantModel
from identity.models import Party
from pipeline.records.models import Materialization


class Bill(BusinessRecord):
    """An obligation, in either direction. What it says is in its revisions."""

    class Direction(models.TextChoices):
        PAYABLE = "payable"
        RECEIVABLE = "receivable"

    class State(models.TextChoices):
        RECORDED = "recorded"
        WITHDRAWN = "withdrawn", "Withdrawn"

    direction = models.CharField(choices=Direction)
    issuer = TenantKey(Party, related_name="+", db_index=False)
    counterparty = TenantKey(Party, related_name="bills")
    doc_class = models.CharField()
    number_key = models.CharField()
    series = models.PositiveSmallIntegerField(default=1)
    state = models.CharField(choices=State, default=State.RECORDED)
    current = TenantKey("Revision", null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="chain_key_names_one_bill",
                fields=["organization", "direction", "issuer", "doc_class", "number_key", "series"],
                condition=~Q(state="withdrawn"),
            )
        ]

    def __str__(self) -> str:
        return f"{self.counterparty} {self.head.number}".strip()

    @property
    def head(self) -> "Revision":
        """`current` is null only inside the transaction that creates the bill."""
        assert self.current is not None
        return self.current


class Revision(TenantModel):
    bill = TenantKey(Bill, related_name="revisions", db_index=False)
    revision_no = models.PositiveIntegerField()
    is_current = models.BooleanField()
    is_withdrawn = models.BooleanField(
        default=False, help_text="A later correction of its document replaced it."
    )
    materialization = TenantKey(Materialization, related_name="+")

    entity = TenantKey(Party, null=True, related_name="+", help_text="Which of our companies it concerns.")
    number = models.CharField(blank=True)
    issued_on = models.DateField(null=True)
    due_on = models.DateField(null=True)
    currency = models.CharField(max_length=3)
    subtotal = models.DecimalField(**PRECISION, null=True)
    tax = models.DecimalField(**PRECISION, null=True)
    total = models.DecimalField(**PRECISION)
    payment_terms = models.TextField(blank=True)
    bank_account = models.CharField(blank=True)

    changeable = ("is_current", "is_withdrawn")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="bill_numbers_its_revisions", fields=["bill", "revision_no"]),
            models.UniqueConstraint(name="bill_has_one_head", fields=["bill"], condition=Q(is_current=True)),
        ]


class Line(TenantModel):
    revision = TenantKey(Revision, related_name="lines", db_index=False)
    position = models.PositiveIntegerField()
    description = models.TextField(blank=True)
    sku = models.CharField(blank=True)
    unit = models.CharField(blank=True)
    quantity = models.DecimalField(**PRECISION, null=True)
    unit_price = models.DecimalField(**PRECISION, null=True)
    tax_rate = models.DecimalField(**PRECISION, null=True)
    tax = models.DecimalField(**PRECISION, null=True)
    amount = models.DecimalField(**PRECISION, null=True)

    changeable = ()

    class Meta:
        ordering = ("position",)
        constraints = [
            models.UniqueConstraint(name="revision_numbers_its_lines", fields=["revision", "position"])
        ]
