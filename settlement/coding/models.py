from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from aradus import money
from aradus.money import PRECISION
from aradus.tenancy.tables import Attributed, TenantKey, TenantModel
from identity.models import Party
from settlement.models import Revision


class Code(TenantModel):
    """A ledger account, a tax code or a cost centre."""

    class Kind(models.TextChoices):
        """Each value is also the name of the column that holds such a code."""

        ACCOUNT = "account", "Ledger account"
        TAX_CODE = "tax_code", "Tax code"
        COST_CENTRE = "cost_centre", "Cost centre"

    kind = models.CharField(choices=Kind)
    entity = TenantKey(
        Party, null=True, blank=True, related_name="+", db_index=False, verbose_name="our company"
    )
    code = models.CharField(max_length=50)
    name = models.CharField(max_length=200, blank=True)
    rate = models.DecimalField(
        max_digits=7, decimal_places=4, null=True, blank=True, help_text="Of a tax code, in percent."
    )
    is_active = models.BooleanField("in use", default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "organization",
                "kind",
                "entity",
                Lower("code"),
                name="company_has_a_code_once",
                nulls_distinct=False,
            ),
            models.CheckConstraint(
                name="only_a_tax_code_has_a_rate", condition=Q(kind="tax_code") | Q(rate=None)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.code} · {self.name}" if self.name else self.code


class CodingRule(TenantModel):
    """Codes the lines that meet all of its conditions. An empty condition is always met."""

    entity = TenantKey(
        Party, null=True, blank=True, related_name="+", db_index=False, verbose_name="our company"
    )
    counterparty = TenantKey(Party, null=True, blank=True, related_name="+", verbose_name="supplier")
    contains = models.CharField("line contains", max_length=100, blank=True)
    tax_rate = models.DecimalField(max_digits=7, decimal_places=4, null=True, blank=True)
    account = TenantKey(Code, null=True, blank=True, related_name="+", db_index=False)
    tax_code = TenantKey(Code, null=True, blank=True, related_name="+", db_index=False)
    cost_centre = TenantKey(Code, null=True, blank=True, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(name="coding_rules_by_party", fields=["organization", "counterparty"])]

    def __str__(self) -> str:
        codes = filter(None, (self.account, self.tax_code, self.cost_centre))
        return f"{self.conditions}: {', '.join(map(str, codes))}"

    @property
    def conditions(self) -> str:
        said = [
            self.counterparty and f"of {self.counterparty}",
            self.entity and f"for {self.entity}",
            self.contains and f"with “{self.contains}”",
            self.tax_rate is not None and f"taxed at {money.plain(self.tax_rate)}%",
        ]
        return " ".join(["Lines", *map(str, filter(None, said))]) if any(said) else "All lines"


class Split(Attributed):
    """A settled share of a line, without tax. Those of earlier revisions stay as they were."""

    revision = TenantKey(Revision, related_name="splits")
    position = models.PositiveIntegerField()
    amount = models.DecimalField(**PRECISION)
    account = TenantKey(Code, related_name="+", db_index=False)
    tax_code = TenantKey(Code, null=True, related_name="+", db_index=False)
    cost_centre = TenantKey(Code, null=True, related_name="+", db_index=False)
    basis = models.CharField(
        blank=True, help_text="Why it was coded automatically. Empty if a person coded it."
    )
    line_key = models.CharField(blank=True)
    line_rate = models.DecimalField(**PRECISION)
    is_complete = models.BooleanField(help_text="Whether every line of the revision is coded.")

    class Meta:
        ordering = ("id",)
