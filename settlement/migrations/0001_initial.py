from decimal import Decimal

import django.contrib.postgres.fields
import django.core.serializers.json
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
import uuid_utils.compat
from django.conf import settings
from django.db import migrations, models

import aradus.tenancy.context
import aradus.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("aradus", "0001_initial"),
        ("aradus", "__first__"),
        ("commercial", "0001_initial"),
        ("identity", "0001_initial"),
        ("pipeline", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bill",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "direction",
                    models.CharField(choices=[("payable", "Payable"), ("receivable", "Receivable")]),
                ),
                (
                    "doc_class",
                    models.CharField(
                        choices=[
                            ("invoice", "Invoice"),
                            ("credit_note", "Credit note"),
                            ("debit_note", "Debit note"),
                            ("proforma_invoice", "Proforma"),
                            ("receipt", "Receipt"),
                            ("arrival_notice", "Arrival notice"),
                        ],
                        verbose_name="kind",
                    ),
                ),
                ("number_key", models.CharField()),
                ("series", models.PositiveSmallIntegerField(default=1)),
                (
                    "is_pinned",
                    models.BooleanField(default=False, help_text="A person chose the current revision."),
                ),
                (
                    "looks_for",
                    models.CharField(
                        blank=True,
                        help_text="The loose key of the number it names. Empty once a person has placed it.",
                    ),
                ),
                (
                    "stop",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("recorded", "To approve"),
                            ("approved", "Approved"),
                            ("open", "Open"),
                            ("paid", "Paid"),
                            ("in_credit", "In credit"),
                            ("stopped", "Account to verify"),
                            ("on_hold", "On hold"),
                            ("disputed", "Disputed"),
                            ("rejected", "Rejected"),
                            ("void", "Void"),
                            ("preliminary", "Preliminary"),
                            ("applied", "Applied"),
                            ("withdrawn", "Withdrawn"),
                            ("merged", "Merged"),
                        ],
                        help_text="On hold, disputed, rejected or void.",
                    ),
                ),
                ("stop_reason", models.TextField(blank=True)),
                (
                    "chosen_settlement",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("transfer", "Bank transfer"),
                            ("card", "Card"),
                            ("direct_debit", "Direct debit"),
                            ("letter_of_credit", "Letter of credit"),
                            ("paid", "Already paid"),
                        ],
                    ),
                ),
                (
                    "schedule",
                    models.JSONField(
                        default=list,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        help_text="Each instalment's day and amount.",
                    ),
                ),
                (
                    "prepayment",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="Raised on a proforma.",
                        max_digits=20,
                    ),
                ),
                (
                    "deducted",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="Its share of prepayments.",
                        max_digits=20,
                    ),
                ),
                (
                    "match",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("matched", "Matches"),
                            ("waiting", "Waiting for goods"),
                            ("differs", "Differs"),
                        ],
                        help_text="Empty if no check applies.",
                    ),
                ),
                (
                    "match_notes",
                    models.JSONField(default=list, help_text="Its first differences, or what it awaits."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("recorded", "To approve"),
                            ("approved", "Approved"),
                            ("open", "Open"),
                            ("paid", "Paid"),
                            ("in_credit", "In credit"),
                            ("stopped", "Account to verify"),
                            ("on_hold", "On hold"),
                            ("disputed", "Disputed"),
                            ("rejected", "Rejected"),
                            ("void", "Void"),
                            ("preliminary", "Preliminary"),
                            ("applied", "Applied"),
                            ("withdrawn", "Withdrawn"),
                            ("merged", "Merged"),
                        ],
                        default="recorded",
                    ),
                ),
                ("is_listed", models.BooleanField(default=True)),
                ("number", models.CharField(blank=True)),
                ("issued_on", models.DateField(null=True, verbose_name="date")),
                (
                    "due_on",
                    models.DateField(
                        help_text="Printed, from the terms, or the next instalment's.",
                        null=True,
                        verbose_name="due",
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                (
                    "total",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="Positive on a credit note too.",
                        max_digits=20,
                    ),
                ),
                (
                    "settlement",
                    models.CharField(
                        choices=[
                            ("transfer", "Bank transfer"),
                            ("card", "Card"),
                            ("direct_debit", "Direct debit"),
                            ("letter_of_credit", "Letter of credit"),
                            ("paid", "Already paid"),
                        ],
                        default="transfer",
                    ),
                ),
                ("balance", models.DecimalField(decimal_places=6, default=Decimal("0"), max_digits=20)),
                (
                    "deposit",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="Printed, or prepaid on a proforma.",
                        max_digits=20,
                    ),
                ),
                (
                    "undeducted",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="The balance before prepayments.",
                        max_digits=20,
                    ),
                ),
                (
                    "paid_elsewhere",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="As its documents say.",
                        max_digits=20,
                    ),
                ),
                (
                    "to_pay",
                    models.DecimalField(
                        decimal_places=6,
                        default=Decimal("0"),
                        help_text="What may be transferred next.",
                        max_digits=20,
                    ),
                ),
                (
                    "adjusts",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="adjustments",
                        to="settlement.bill",
                    ),
                ),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bills",
                        to="identity.party",
                    ),
                ),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="our company",
                    ),
                ),
                (
                    "issuer",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                    ),
                ),
                (
                    "merged_into",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.bill",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organization", "state", "id"], name="bills_by_state"),
                    models.Index(fields=["organization", "number_key"], name="bills_by_number"),
                    models.Index(fields=["counterparty", "issued_on"], name="bills_by_party"),
                    models.Index(fields=["issuer", "doc_class"], name="bills_by_class"),
                    models.Index(
                        condition=models.Q(("adjusts__isnull", False)),
                        fields=["adjusts"],
                        name="adjustments_of_a_bill",
                    ),
                    models.Index(
                        condition=models.Q(("to_pay__gt", Decimal("0"))),
                        fields=["organization", "due_on", "id"],
                        include=("entity", "currency", "to_pay"),
                        name="bills_to_pay",
                    ),
                    models.Index(
                        condition=models.Q(("balance__lt", Decimal("0"))),
                        fields=["counterparty"],
                        name="bills_in_credit",
                    ),
                    models.Index(
                        fields=["organization", "direction", "issued_on", "currency"],
                        include=("total", "state", "doc_class", "is_listed"),
                        name="spend_by_day",
                    ),
                    models.Index(
                        condition=models.Q(("balance", Decimal("0")), _negated=True),
                        fields=["organization", "direction", "entity", "currency", "due_on"],
                        include=("balance",),
                        name="open_balances",
                    ),
                    models.Index(
                        condition=models.Q(("schedule", []), _negated=True),
                        fields=["organization"],
                        name="bills_in_instalments",
                    ),
                    models.Index(
                        condition=models.Q(("merged_into", None), _negated=True),
                        fields=["merged_into"],
                        name="bills_by_merged_into",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("merged_into", None)),
                        fields=("organization", "issuer", "number_key", "direction", "doc_class", "series"),
                        name="chain_key_names_one_bill",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("stop", ""), models.Q(("stop_reason", ""), _negated=True), _connector="OR"
                        ),
                        name="stop_has_a_reason",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("to_pay", Decimal("0")),
                            models.Q(
                                ("state", "approved"),
                                ("to_pay__gt", Decimal("0")),
                                ("to_pay__lte", models.F("balance")),
                            ),
                            _connector="OR",
                        ),
                        name="only_what_is_approved_and_owed_is_to_pay",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("currency", models.CharField(max_length=3)),
                (
                    "is_open",
                    models.BooleanField(
                        default=True, help_text="A closed budget takes no more bills.", verbose_name="open"
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("organization", "name"), name="budget_is_named_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="BudgetLine",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("description", models.CharField(max_length=500)),
                ("planned", models.DecimalField(decimal_places=6, help_text="Including tax.", max_digits=20)),
                (
                    "budget",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="settlement.budget",
                    ),
                ),
                (
                    "made_for",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="The bill whose itemising made it, until a person edits it.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.bill",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="BudgetLink",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "amount",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="Including tax, and positive on a credit note too.",
                        max_digits=20,
                    ),
                ),
                (
                    "shares",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        help_text="What makes up the amount: pairs of a bill line's position, or null, and its share.",
                    ),
                ),
                (
                    "bill",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="budget_links",
                        to="settlement.bill",
                    ),
                ),
                (
                    "line",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="settlement.budgetline",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
                "constraints": [
                    models.UniqueConstraint(fields=("line",), name="budget_line_has_one_bill"),
                    models.CheckConstraint(
                        condition=models.Q(("shares", []), _negated=True), name="link_is_made_of_shares"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Code",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("account", "Ledger account"),
                            ("tax_code", "Tax code"),
                            ("cost_centre", "Cost centre"),
                        ]
                    ),
                ),
                ("code", models.CharField(max_length=50)),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "rate",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="Of a tax code, in percent.",
                        max_digits=7,
                        null=True,
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="in use")),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="our company",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("organization"),
                        models.F("kind"),
                        models.F("entity"),
                        django.db.models.functions.text.Lower("code"),
                        name="company_has_a_code_once",
                        nulls_distinct=False,
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("kind", "tax_code"), ("rate", None), _connector="OR"),
                        name="only_a_tax_code_has_a_rate",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="CodingRule",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("contains", models.CharField(blank=True, max_length=100, verbose_name="line contains")),
                ("tax_rate", models.DecimalField(blank=True, decimal_places=4, max_digits=7, null=True)),
                (
                    "account",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.code",
                    ),
                ),
                (
                    "cost_centre",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.code",
                    ),
                ),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="supplier",
                    ),
                ),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="our company",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "tax_code",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.code",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organization", "counterparty"], name="coding_rules_by_party")
                ],
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("description", models.TextField(blank=True)),
                ("sku", models.CharField(blank=True)),
                ("unit", models.CharField(blank=True)),
                ("quantity", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("unit_price", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("tax_rate", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("tax", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("amount", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "product",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.product",
                    ),
                ),
            ],
            options={
                "ordering": ("position",),
            },
        ),
        migrations.CreateModel(
            name="LineMatch",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "quantity",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="In the order line's unit. Zero for a change of price.",
                        max_digits=20,
                    ),
                ),
                (
                    "amount",
                    models.DecimalField(
                        decimal_places=6, help_text="Before tax, in the bill's currency.", max_digits=20
                    ),
                ),
                (
                    "bill",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="matches",
                        to="settlement.bill",
                    ),
                ),
                (
                    "invoice",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="The bill, or the one that it adjusts.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.bill",
                    ),
                ),
                (
                    "line",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.line",
                    ),
                ),
                (
                    "order_line",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="matches",
                        to="commercial.orderline",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                ("amount", models.DecimalField(decimal_places=6, max_digits=20)),
                ("currency", models.CharField(max_length=3)),
                ("paid_on", models.DateField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("transfer", "Bank transfer"),
                            ("card", "Card"),
                            ("direct_debit", "Direct debit"),
                            ("cheque", "Cheque"),
                            ("cash", "Cash"),
                            ("offset", "Set off against another bill"),
                        ]
                    ),
                ),
                ("reference", models.CharField(blank=True)),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="The sender's own name for it, so that a repeat is known."
                    ),
                ),
                ("pair", models.UUIDField(help_text="Shared by the two halves of a set-off.", null=True)),
                (
                    "bill",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payments",
                        to="settlement.bill",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "reverses",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversals",
                        to="settlement.payment",
                    ),
                ),
            ],
            options={
                "ordering": ("paid_on", "id"),
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("amount", Decimal("0")), _negated=True),
                        name="payment_moves_something",
                    ),
                    models.UniqueConstraint(fields=("reverses",), name="payment_is_reversed_at_most_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("key", ""), _negated=True),
                        fields=("organization", "key"),
                        name="key_names_one_payment",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Rematch",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                ("quoted", models.CharField(blank=True)),
                (
                    "orders",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                (
                    "lines",
                    models.JSONField(
                        help_text="By `billed.key`: the order's line or null, and a quantity or null."
                    ),
                ),
                (
                    "bill",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rematches",
                        to="settlement.bill",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                ("revision_no", models.PositiveIntegerField()),
                ("is_current", models.BooleanField(default=False)),
                (
                    "is_withdrawn",
                    models.BooleanField(
                        default=False, help_text="A later correction of its document replaced it."
                    ),
                ),
                ("number", models.CharField(blank=True)),
                ("issued_on", models.DateField(null=True)),
                ("due_on", models.DateField(help_text="As printed.", null=True)),
                ("currency", models.CharField(max_length=3)),
                ("subtotal", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("tax", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("total", models.DecimalField(decimal_places=6, max_digits=20)),
                ("withholding", models.DecimalField(decimal_places=6, default=Decimal("0"), max_digits=20)),
                ("payment_terms", models.TextField(blank=True)),
                ("payment_reference", models.CharField(blank=True)),
                ("bank_account", models.CharField(blank=True)),
                ("order_number", models.CharField(blank=True)),
                ("original_number", models.CharField(blank=True)),
                ("posted_on", models.DateField(help_text="When it reached the accounts.", null=True)),
                (
                    "bill",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="settlement.bill",
                    ),
                ),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                    ),
                ),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Our company.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                    ),
                ),
                (
                    "materialization",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="Null if typed in.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.materialization",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("bill", "revision_no"), name="bill_numbers_its_revisions"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_current", True)), fields=("bill",), name="bill_has_one_head"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("total__gte", Decimal("0"))), name="class_gives_the_sign"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Printing",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "is_withdrawn",
                    models.BooleanField(default=False, help_text="Its document turned out to be no bill."),
                ),
                (
                    "facts",
                    models.JSONField(
                        help_text="What the rules compare. Empty for a copy that was read differently."
                    ),
                ),
                ("marker", models.CharField(blank=True)),
                ("generated_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField()),
                ("prepaid", models.DecimalField(decimal_places=6, default=Decimal("0"), max_digits=20)),
                (
                    "settlement",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("transfer", "Bank transfer"),
                            ("card", "Card"),
                            ("direct_debit", "Direct debit"),
                            ("letter_of_credit", "Letter of credit"),
                            ("paid", "Already paid"),
                        ],
                    ),
                ),
                (
                    "item",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Null if typed in.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.workitem",
                    ),
                ),
                (
                    "materialization",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="pipeline.materialization",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "revision",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="printings",
                        to="settlement.revision",
                    ),
                ),
            ],
            options={
                "ordering": ("received_at", "id"),
                "indexes": [
                    models.Index(
                        condition=models.Q(("materialization", None), _negated=True),
                        fields=["materialization"],
                        name="printings_by_source",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("item",), name="document_states_one_revision")
                ],
            },
        ),
        migrations.AddField(
            model_name="line",
            name="revision",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="lines",
                to="settlement.revision",
            ),
        ),
        migrations.AddField(
            model_name="bill",
            name="adjusted_revision",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="settlement.revision",
            ),
        ),
        migrations.AddField(
            model_name="bill",
            name="current",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="settlement.revision",
            ),
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                (
                    "amount",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="With debit notes; a later one needs approval again.",
                        max_digits=20,
                    ),
                ),
                (
                    "person_id",
                    models.UUIDField(help_text="For a token, whoever made it. Null for policy.", null=True),
                ),
                ("is_final", models.BooleanField(help_text="False for the first of two pairs of eyes.")),
                ("is_revoked", models.BooleanField(default=False)),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "revision",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="approvals",
                        to="settlement.revision",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Split",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "actor_type",
                    models.CharField(
                        choices=[
                            ("user", "User"),
                            ("token", "Token"),
                            ("policy", "Policy"),
                            ("process", "Process"),
                            ("import", "Import"),
                        ]
                    ),
                ),
                ("actor_id", models.UUIDField(blank=True, null=True)),
                ("actor_name", models.CharField()),
                ("position", models.PositiveIntegerField()),
                ("amount", models.DecimalField(decimal_places=6, max_digits=20)),
                (
                    "basis",
                    models.CharField(
                        blank=True, help_text="Why it was coded automatically. Empty if a person coded it."
                    ),
                ),
                ("line_key", models.CharField(blank=True)),
                ("line_rate", models.DecimalField(decimal_places=6, max_digits=20)),
                (
                    "is_complete",
                    models.BooleanField(help_text="Whether every line of the revision is coded."),
                ),
                (
                    "account",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.code",
                    ),
                ),
                (
                    "cost_centre",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.code",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "revision",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="splits",
                        to="settlement.revision",
                    ),
                ),
                (
                    "tax_code",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="settlement.code",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="ApprovalLimit",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid_utils.compat.uuid7, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                ("amount", models.DecimalField(decimal_places=6, max_digits=20, verbose_name="up to")),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="supplier",
                    ),
                ),
                (
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                        verbose_name="our company",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        default=aradus.tenancy.context.current_organization_id,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="aradus.organization",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organization", "user", "entity", "counterparty", "currency"),
                        name="member_has_a_limit_once",
                        nulls_distinct=False,
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="line",
            constraint=models.UniqueConstraint(
                fields=("revision", "position"), name="revision_numbers_its_lines"
            ),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(
                condition=models.Q(("adjusted_revision", None), _negated=True),
                fields=["adjusted_revision"],
                name="bills_by_adjusted_revision",
            ),
        ),
    ]
