from decimal import Decimal

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from aradus.money import PRECISION
from aradus.records.models import BusinessRecord
from aradus.tenancy.tables import Attributed, TenantKey, TenantModel
from identity.models import Party, Product
from pipeline.inbox.models import WorkItem
from pipeline.records.models import Materialization


class Order(BusinessRecord):
    """An order, or a request, quote or goods receipt, which have versions and lines in the same way.

    What it says is in its revisions. Its lines, and the columns from `entity` down, repeat the current one.
    """

    class Kind(models.TextChoices):
        REQUEST = "request"
        QUOTE = "quote"
        ORDER = "order"
        RECEIPT = "goods_receipt", "Goods receipt"

    class Side(models.TextChoices):
        PURCHASE = "purchase"
        SALE = "sale"

    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        CANCELLED = "cancelled"
        WITHDRAWN = "withdrawn"

    kind = models.CharField(choices=Kind, default=Kind.ORDER)
    side = models.CharField(choices=Side)
    counterparty = TenantKey(Party, related_name="orders")
    number_key = models.CharField(help_text="The number with case, spaces and punctuation folded.")
    series = models.PositiveSmallIntegerField(default=1, help_text="Counts the uses of one number.")
    state = models.CharField(choices=State, default=State.OPEN)
    current = TenantKey("Revision", null=True, related_name="+")
    is_pinned = models.BooleanField(
        default=False, help_text="The current revision was chosen against the ladder."
    )

    entity = TenantKey(Party, null=True, related_name="+", db_index=False, verbose_name="our company")
    number = models.CharField()
    issued_on = models.DateField("date", null=True)
    currency = models.CharField(max_length=3, blank=True)
    total = models.DecimalField(**PRECISION, null=True)

    class Meta:
        indexes = [models.Index(name="orders_by_kind", fields=["organization", "kind", "id"])]
        constraints = [
            models.UniqueConstraint(
                name="number_names_one_order_with_a_party",
                fields=["organization", "number_key", "kind", "side", "counterparty", "series"],
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display().lower()} {self.number}"

    @property
    def seller(self) -> Party | None:
        return self.counterparty if self.side == self.Side.PURCHASE else self.entity

    @property
    def is_receipt(self) -> bool:
        return self.kind == self.Kind.RECEIPT

    @property
    def head(self) -> "Revision":
        """`current` is null only inside the transaction that creates the order."""
        assert self.current is not None
        return self.current


class Revision(Attributed):
    """One statement of an order. A copy says what an earlier one says, and shares its number."""

    order = TenantKey(Order, related_name="revisions")
    revision_no = models.PositiveIntegerField()
    is_copy = models.BooleanField(default=False)
    is_withdrawn = models.BooleanField(default=False, help_text="Its document was corrected since.")
    item = TenantKey(WorkItem, null=True, related_name="+", help_text="Null if typed in or imported.")
    materialization = TenantKey(Materialization, null=True, related_name="+", db_index=False)
    generated_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField()
    values = models.JSONField(help_text="As `terms.of` writes them.")

    changeable = ("is_withdrawn",)

    class Meta:
        ordering = ("id",)
        constraints = [
            models.UniqueConstraint(
                name="order_numbers_its_revisions",
                fields=["order", "revision_no"],
                condition=Q(is_copy=False),
            )
        ]


class OrderLine(TenantModel):
    """Keeps its identity through revisions, so that what is shipped, received or billed stays with it."""

    order = TenantKey(Order, related_name="lines")
    position = models.PositiveIntegerField()
    is_dropped = models.BooleanField(default=False, help_text="The current revision does not have it.")
    product = TenantKey(Product, null=True, related_name="+")
    description = models.TextField(blank=True)
    sku = models.CharField(blank=True)
    unit = models.CharField(blank=True)
    quantity = models.DecimalField(**PRECISION, null=True)
    unit_price = models.DecimalField(**PRECISION, null=True)
    amount = models.DecimalField(**PRECISION, null=True, help_text="After discounts and before tax.")
    known_as = ArrayField(
        models.CharField(), default=list, help_text="Every code and wording that it has had."
    )
    line_number = models.CharField(blank=True, help_text="As printed.")
    order_key = models.CharField(
        blank=True, help_text="The number of what it follows, such as a receipt's order."
    )

    class Meta:
        ordering = ("position", "id")
        indexes = [
            models.Index(
                name="lines_by_what_they_follow",
                fields=["organization", "order_key"],
                condition=~Q(order_key=""),
            )
        ]

    def __str__(self) -> str:
        return self.description or self.sku or f"Line {self.position}"

    @property
    def net_price(self) -> Decimal | None:
        return net_price(self.quantity, self.unit_price, self.amount)


def net_price(quantity: Decimal | None, unit_price: Decimal | None, amount: Decimal | None) -> Decimal | None:
    """For one unit. The amount knows of discounts and of prices per hundred; the printed price does not."""
    return unit_price if amount is None or quantity == 0 else amount / (quantity or 1)


class Received(TenantModel):
    """What a line of a goods receipt brings to a line of an order. Derived, so either may come first."""

    source = TenantKey(OrderLine, related_name="brought")
    order_line = TenantKey(OrderLine, related_name="received")
    quantity = models.DecimalField(**PRECISION, help_text="In the order line's unit. A return is negative.")
