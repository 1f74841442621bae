import django.db.models.deletion
import django.db.models.functions.datetime
import uuid6
from django.db import migrations, models

import aradus.tenancy.context
import aradus.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("aradus", "0001_initial"),
        ("identity", "0001_initial"),
        ("pipeline", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Bill",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid6.uuid7, editable=False, primary_key=True, serialize=False),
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
                ("doc_class", models.CharField()),
                ("number_key", models.CharField()),
                ("series", models.PositiveSmallIntegerField(default=1)),
                (
                    "state",
                    models.CharField(
                        choices=[("recorded", "Recorded"), ("withdrawn", "Withdrawn")], default="recorded"
                    ),
                ),
                (
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bills",
                        to="identity.party",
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
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid6.uuid7, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("revision_no", models.PositiveIntegerField()),
                ("is_current", models.BooleanField()),
                (
                    "is_withdrawn",
                    models.BooleanField(
                        default=False, help_text="A later correction of its document replaced it."
                    ),
                ),
                ("number", models.CharField(blank=True)),
                ("issued_on", models.DateField(null=True)),
                ("due_on", models.DateField(null=True)),
                ("currency", models.CharField(max_length=3)),
                ("subtotal", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("tax", models.DecimalField(decimal_places=6, max_digits=20, null=True)),
                ("total", models.DecimalField(decimal_places=6, max_digits=20)),
                ("payment_terms", models.TextField(blank=True)),
                ("bank_account", models.CharField(blank=True)),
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
                    "entity",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        help_text="Which of our companies it concerns.",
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
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid6.uuid7, editable=False, primary_key=True, serialize=False),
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
                    "revision",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="settlement.revision",
                    ),
                ),
            ],
            options={
                "ordering": ("position",),
            },
        ),
        migrations.AddField(
            model_name="bill",
            name="current",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="settlement.revision",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                fields=("bill", "revision_no"), name="bill_numbers_its_revisions"
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)), fields=("bill",), name="bill_has_one_head"
            ),
        ),
        migrations.AddConstraint(
            model_name="line",
            constraint=models.UniqueConstraint(
                fields=("revision", "position"), name="revision_numbers_its_lines"
            ),
        ),
        migrations.AddConstraint(
            model_name="bill",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "withdrawn"), _negated=True),
                fields=("organization", "direction", "issuer", "doc_class", "number_key", "series"),
                name="chain_key_names_one_bill",
            ),
        ),
    ]
