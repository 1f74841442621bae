from decimal import Decimal

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q

from aradus.money import PRECISION
from aradus.records.models import BusinessRecord
from aradus.tenancy.tables import TenantKey, TenantModel
from settlement.models import Bill


class Budget(BusinessRecord):
    name = models.CharField(max_length=200)
    currency = models.CharField(max_length=3)
    is_open = models.BooleanField("open", default=True, help_text="A closed budget takes no more bills.")

    class Meta:
        constraints = [models.UniqueConstraint(name="budget_is_named_once", fields=["organization", "name"])]

    def __str__(self) -> str:
        return self.name


class BudgetLine(TenantModel):
    budget = TenantKey(Budget, related_name="lines")
    description = models.CharField(max_length=500)
    planned = models.DecimalField(**PRECISION, help_text="Including tax.")
    made_for = TenantKey(
        Bill,
        null=True,
        related_name="+",
        help_text="The bill whose itemising made it, until a person edits it.",
    )

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.description


class BudgetLink(TenantModel):
    line = TenantKey(BudgetLine, related_name="links", db_index=False)
    bill = TenantKey(Bill, related_name="budget_links")
    amount = models.DecimalField(**PRECISION, help_text="Including tax, and positive on a credit note too.")
    shares = models.JSONField(
        encoder=DjangoJSONEncoder,
        help_text="What makes up the amount: pairs of a bill line's position, or null, and its share.",
    )

    class Meta:
        ordering = ("id",)
        constraints = [
            models.UniqueConstraint(name="budget_line_has_one_bill", fields=["line"]),
            models.CheckConstraint(name="link_is_made_of_shares", condition=~Q(shares=[])),
        ]

    @property
    def amounts(self) -> list[tuple[int | None, Decimal]]:
        return [(position, Decimal(amount)) for position, amount in self.shares]
