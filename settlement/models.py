from decimal import Decimal

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Case, F, Q, When

from aradus.money import PRECISION
from aradus.records.models import BusinessRecord
from aradus.tenancy.tables import Attributed, TenantKey, TenantModel
from identity.models import Party, Product
from pipeline.inbox.models import WorkItem
from pipeline.records.models import Materialization

ZERO = Decimal(0)
NOTICES_FIRST = Case(When(doc_class="arrival_notice", then=0), default=1)
"""The order of approval: until a notice is paid, its goods stay in the port."""


class Settlement(models.TextChoices):
    TRANSFER = "transfer", "Bank transfer"
    CARD = "card"
    DIRECT_DEBIT = "direct_debit", "Direct debit"
    LETTER_OF_CREDIT = "letter_of_credit", "Letter of credit"
    PAID = "paid", "Already paid"


class Bill(BusinessRecord):
    """An obligation in either direction, or a note, receipt or proforma, which have versions in the same way.

    What it says is in its revisions. The columns from `state` down are derived, by `ledger.refresh` alone.
    """

    class Direction(models.TextChoices):
        PAYABLE = "payable"
        RECEIVABLE = "receivable"

    class Class(models.TextChoices):
        INVOICE = "invoice"
        CREDIT_NOTE = "credit_note", "Credit note"
        DEBIT_NOTE = "debit_note", "Debit note"
        PROFORMA = "proforma_invoice", "Proforma"
        RECEIPT = "receipt"
        NOTICE = "arrival_notice", "Arrival notice"

    class State(models.TextChoices):
        RECORDED = "recorded", "To approve"
        APPROVED = "approved"
        OPEN = "open"
        PAID = "paid"
        IN_CREDIT = "in_credit", "In credit"
        STOPPED = "stopped", "Account to verify"
        ON_HOLD = "on_hold", "On hold"
        DISPUTED = "disputed"
        REJECTED = "rejected"
        VOID = "void"
        PRELIMINARY = "preliminary"
        APPLIED = "applied"
        WITHDRAWN = "withdrawn"
        MERGED = "merged"

    class Match(models.TextChoices):
        MATCHED = "matched", "Matches"
        WAITING = "waiting", "Waiting for goods"
        DIFFERS = "differs"

    direction = models.CharField(choices=Direction)
    issuer = TenantKey(Party, related_name="+", db_index=False)
    counterparty = TenantKey(Party, related_name="bills", db_index=False)
    doc_class = models.CharField("kind", choices=Class)
    number_key = models.CharField()
    series = models.PositiveSmallIntegerField(default=1)
    merged_into = TenantKey("self", null=True, related_name="+", db_index=False)
    current = TenantKey("Revision", null=True, related_name="+")
    is_pinned = models.BooleanField(default=False, help_text="A person chose the current revision.")

    adjusts = TenantKey("self", null=True, related_name="adjustments", db_index=False)
    adjusted_revision = TenantKey("Revision", null=True, related_name="+", db_index=False)
    looks_for = models.CharField(
        blank=True, help_text="The loose key of the number it names. Empty once a person has placed it."
    )

    stop = models.CharField(choices=State, blank=True, help_text="On hold, disputed, rejected or void.")
    stop_reason = models.TextField(blank=True)
    chosen_settlement = models.CharField(choices=Settlement, blank=True)
    schedule = models.JSONField(
        default=list, encoder=DjangoJSONEncoder, help_text="Each instalment's day and amount."
    )
    prepayment = models.DecimalField(**PRECISION, default=ZERO, help_text="Raised on a proforma.")
    deducted = models.DecimalField(**PRECISION, default=ZERO, help_text="Its share of prepayments.")

    match = models.CharField(choices=Match, blank=True, help_text="Empty if no check applies.")
    match_notes = models.JSONField(default=list, help_text="Its first differences, or what it awaits.")

    state = models.CharField(choices=State, default=State.RECORDED)
    is_listed = models.BooleanField(default=True)
    entity = TenantKey(Party, null=True, related_name="+", verbose_name="our company")
    number = models.CharField(blank=True)
    issued_on = models.DateField("date", null=True)
    due_on = models.DateField(
        "due", null=True, help_text="Printed, from the terms, or the next instalment's."
    )
    currency = models.CharField(max_length=3)
    total = models.DecimalField(**PRECISION, default=ZERO, help_text="Positive on a credit note too.")
    settlement = models.CharField(choices=Settlement, default=Settlement.TRANSFER)
    balance = models.DecimalField(**PRECISION, default=ZERO)
    deposit = models.DecimalField(**PRECISION, default=ZERO, help_text="Printed, or prepaid on a proforma.")
    undeducted = models.DecimalField(**PRECISION, default=ZERO, help_text="The balance before prepayments.")
    paid_elsewhere = models.DecimalField(**PRECISION, default=ZERO, help_text="As its documents say.")
    to_pay = models.DecimalField(**PRECISION, default=ZERO, help_text="What may be transferred next.")

    class Meta:
        indexes = [
            models.Index(name="bills_by_state", fields=["organization", "state", "id"]),
            models.Index(name="bills_by_number", fields=["organization", "number_key"]),
            models.Index(name="bills_by_party", fields=["counterparty", "issued_on"]),
            models.Index(name="bills_by_class", fields=["issuer", "doc_class"]),
            models.Index(
                name="adjustments_of_a_bill", fields=["adjusts"], condition=Q(adjusts__isnull=False)
            ),
            models.Index(
                name="bills_to_pay",
                fields=["organization", "due_on", "id"],
                include=["entity", "currency", "to_pay"],
                condition=Q(to_pay__gt=ZERO),
            ),
            models.Index(
                F("organization"),
                NOTICES_FIRST,
                F("id"),
                name="bills_to_approve",
                include=["doc_class", "match", "due_on"],
                condition=Q(state="recorded"),
            ),
            models.Index(name="bills_in_credit", fields=["counterparty"], condition=Q(balance__lt=ZERO)),
            models.Index(
                name="spend_by_day",
                fields=["organization", "direction", "issued_on", "currency"],
                include=["total", "state", "doc_class", "is_listed"],
            ),
            models.Index(
                name="open_balances",
                fields=["organization", "direction", "entity", "currency", "due_on"],
                include=["balance"],
                condition=~Q(balance=ZERO),
            ),
            models.Index(name="bills_in_instalments", fields=["organization"], condition=~Q(schedule=[])),
            # Without these, rolling back a migration would read every bill for each one that it deletes.
            *(
                models.Index(name=f"bills_by_{key}", fields=[key], condition=~Q((key, None)))
                for key in ("merged_into", "adjusted_revision")
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                name="chain_key_names_one_bill",
                fields=["organization", "issuer", "number_key", "direction", "doc_class", "series"],
                condition=Q(merged_into=None),
            ),
            models.CheckConstraint(name="stop_has_a_reason", condition=Q(stop="") | ~Q(stop_reason="")),
            models.CheckConstraint(
                name="only_what_is_approved_and_owed_is_to_pay",
                condition=Q(to_pay=ZERO) | Q(state="approved", to_pay__gt=ZERO, to_pay__lte=F("balance")),
            ),
        ]

    def __str__(self) -> str:
        kind = "" if self.doc_class == self.Class.INVOICE else self.get_doc_class_display().lower()
        return " ".join(filter(None, [str(self.counterparty), kind, self.number]))

    @property
    def head(self) -> "Revision":
        """`current` is null only inside the transaction that creates the bill."""
        assert self.current is not None
        return self.current

    @property
    def signed_total(self) -> Decimal:
        return -self.total if self.doc_class == self.Class.CREDIT_NOTE else self.total

    @property
    def pay_into(self) -> str:
        """The account that it names, or else the supplier's if there is just one."""
        if self.head.bank_account:
            return self.head.bank_account
        known = [each.number for each in self.counterparty.bank_accounts.all() if not each.retired_at]
        return known[0] if len(known) == 1 else ""

    @property
    def is_cancelled(self) -> bool:
        return self.stop in (self.State.REJECTED, self.State.VOID) or self.head.is_withdrawn


class Revision(Attributed):
    bill = TenantKey(Bill, related_name="revisions", db_index=False)
    revision_no = models.PositiveIntegerField()
    is_current = models.BooleanField(default=False)
    is_withdrawn = models.BooleanField(
        default=False, help_text="A later correction of its document replaced it."
    )
    materialization = TenantKey(Materialization, null=True, related_name="+", help_text="Null if typed in.")

    counterparty = TenantKey(Party, related_name="+")
    entity = TenantKey(Party, null=True, related_name="+", help_text="Our company.")
    number = models.CharField(blank=True)
    issued_on = models.DateField(null=True)
    due_on = models.DateField(null=True, help_text="As printed.")
    currency = models.CharField(max_length=3)
    subtotal = models.DecimalField(**PRECISION, null=True)
    tax = models.DecimalField(**PRECISION, null=True)
    total = models.DecimalField(**PRECISION)
    withholding = models.DecimalField(**PRECISION, default=ZERO)
    payment_terms = models.TextField(blank=True)
    payment_reference = models.CharField(blank=True)
    bank_account = models.CharField(blank=True)
    order_number = models.CharField(blank=True)
    original_number = models.CharField(blank=True)
    posted_on = models.DateField(null=True, help_text="When it reached the accounts.")

    changeable = ("is_current", "is_withdrawn", "bill", "revision_no", "posted_on")

    class Meta:
        indexes = [
            models.Index(
                name="revisions_in_the_accounts",
                fields=["organization", "bill"],
                include=["id", "posted_on", "actor_type"],
                condition=Q(actor_type="import") | Q(posted_on__isnull=False),
            )
        ]
        constraints = [
            models.UniqueConstraint(name="bill_numbers_its_revisions", fields=["bill", "revision_no"]),
            models.UniqueConstraint(name="bill_has_one_head", fields=["bill"], condition=Q(is_current=True)),
            models.CheckConstraint(name="class_gives_the_sign", condition=Q(total__gte=ZERO)),
        ]


class Line(TenantModel):
    revision = TenantKey(Revision, related_name="lines", db_index=False)
    position = models.PositiveIntegerField()
    product = TenantKey(Product, null=True, related_name="+")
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


class Printing(TenantModel):
    """One document that states a revision, be it the source or a copy, with what may differ between copies."""

    revision = TenantKey(Revision, related_name="printings")
    item = TenantKey(WorkItem, null=True, related_name="+", db_index=False, help_text="Null if typed in.")
    materialization = TenantKey(Materialization, null=True, related_name="+", db_index=False)
    is_withdrawn = models.BooleanField(default=False, help_text="Its document turned out to be no bill.")
    facts = models.JSONField(help_text="What the rules compare. Empty for a copy that was read differently.")
    marker = models.CharField(blank=True)
    generated_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField()
    prepaid = models.DecimalField(**PRECISION, default=ZERO)
    settlement = models.CharField(choices=Settlement, blank=True)

    class Meta:
        ordering = ("received_at", "id")
        # Or each purge would read every printing.
        indexes = [
            models.Index(
                name="printings_by_source", fields=["materialization"], condition=~Q(materialization=None)
            )
        ]
        constraints = [models.UniqueConstraint(name="document_states_one_revision", fields=["item"])]


class Payment(Attributed):
    """Money that moved. A refund is negative, and a mistake is undone by a reversing row."""

    class Method(models.TextChoices):
        TRANSFER = "transfer", "Bank transfer"
        CARD = "card"
        DIRECT_DEBIT = "direct_debit", "Direct debit"
        CHEQUE = "cheque"
        CASH = "cash"
        OFFSET = "offset", "Set off against another bill"

    bill = TenantKey(Bill, related_name="payments")
    amount = models.DecimalField(**PRECISION)
    currency = models.CharField(max_length=3)
    paid_on = models.DateField()
    method = models.CharField(choices=Method)
    reference = models.CharField(blank=True)
    key = models.CharField(blank=True, help_text="The sender's own name for it, so that a repeat is known.")
    reverses = TenantKey("self", null=True, related_name="reversals", db_index=False)
    pair = models.UUIDField(null=True, help_text="Shared by the two halves of a set-off.")

    changeable = ("bill",)

    class Meta:
        ordering = ("paid_on", "id")
        constraints = [
            models.CheckConstraint(name="payment_moves_something", condition=~Q(amount=ZERO)),
            models.UniqueConstraint(name="payment_is_reversed_at_most_once", fields=["reverses"]),
            models.UniqueConstraint(
                name="key_names_one_payment", fields=["organization", "key"], condition=~Q(key="")
            ),
        ]


class Approval(Attributed):
    revision = TenantKey(Revision, related_name="approvals")
    amount = models.DecimalField(**PRECISION, help_text="With debit notes; a later one needs approval again.")
    person_id = models.UUIDField(null=True, help_text="For a token, whoever made it. Null for policy.")
    is_final = models.BooleanField(help_text="False for the first of two pairs of eyes.")
    is_revoked = models.BooleanField(default=False)

    changeable = ("revision", "is_revoked")


class ApprovalLimit(TenantModel):
    """A member who has any limit may approve only what one of them covers."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+", verbose_name="member"
    )
    entity = TenantKey(Party, null=True, blank=True, related_name="+", verbose_name="our company")
    counterparty = TenantKey(Party, null=True, blank=True, related_name="+", verbose_name="supplier")
    currency = models.CharField(max_length=3)
    amount = models.DecimalField("up to", **PRECISION)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="member_has_a_limit_once",
                fields=["organization", "user", "entity", "counterparty", "currency"],
                nulls_distinct=False,
            )
        ]
