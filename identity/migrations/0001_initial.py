from decimal import Decimal

import django.db.models.deletion
import django.db.models.functions.datetime
import uuid_utils.compat
from django.db import migrations, models

import aradus.tenancy.context
import aradus.tenancy.tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("aradus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Port",
            fields=[
                ("code", models.CharField(max_length=5, primary_key=True, serialize=False)),
                ("name", models.CharField()),
                ("name_key", models.CharField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Party",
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
                ("name_key", models.CharField(editable=False)),
                ("country", models.CharField(blank=True, max_length=2)),
                ("address", models.TextField(blank=True)),
                ("is_own", models.BooleanField(default=False, verbose_name="our company")),
                (
                    "is_intermediary",
                    models.BooleanField(
                        default=False,
                        help_text="It appears on other companies' invoices, so it is never taken for the supplier unasked.",
                        verbose_name="bank, factor or platform",
                    ),
                ),
                (
                    "default_terms",
                    models.CharField(
                        blank=True,
                        help_text="Used when a bill prints none, such as “Net 30”.",
                        max_length=200,
                    ),
                ),
                (
                    "merged_into",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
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
            options={
                "verbose_name_plural": "parties",
                "indexes": [
                    models.Index(fields=["organization", "name_key"], name="parties_by_name"),
                    models.Index(
                        condition=models.Q(("is_own", True)), fields=["organization"], name="own_entities"
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("name_key", ""), _negated=True), name="party_has_a_name"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("merged_into", models.F("id")), _negated=True),
                        name="party_is_not_merged_into_itself",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Contact",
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
                ("name", models.CharField(blank=True, max_length=200)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("phone", models.CharField(blank=True, max_length=40)),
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
                    "party",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contacts",
                        to="identity.party",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("email", ""), ("name", ""), ("phone", ""), _negated=True),
                        name="contact_is_not_empty",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("email", ""), _negated=True),
                        fields=("organization", "email", "party"),
                        name="party_has_an_email_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="BankAccount",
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
                ("number", models.CharField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("with_supplier", "Confirmed with the new supplier"),
                            ("person", "Verified by a person"),
                            ("erp", "From the ERP"),
                            ("import", "Imported"),
                        ]
                    ),
                ),
                ("note", models.CharField(blank=True)),
                ("retired_at", models.DateTimeField(null=True)),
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
                    "party",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bank_accounts",
                        to="identity.party",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("number", ""), _negated=True), name="account_has_a_number"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("retired_at", None)),
                        fields=("organization", "number", "party"),
                        name="party_has_an_account_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PartyRole",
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
                    "role",
                    models.CharField(
                        choices=[
                            ("supplier", "Supplier"),
                            ("customer", "Customer"),
                            ("forwarder", "Forwarder"),
                            ("other", "Other"),
                        ]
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
                    "party",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="roles",
                        to="identity.party",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("party", "role"), name="party_has_a_role_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Product",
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
                ("sku", models.CharField(blank=True, max_length=100, verbose_name="SKU")),
                ("sku_key", models.CharField(editable=False)),
                ("name", models.CharField(max_length=300)),
                ("name_key", models.CharField(editable=False)),
                (
                    "unit",
                    models.CharField(
                        blank=True, help_text="What it is counted in, such as piece or kg.", max_length=30
                    ),
                ),
                ("hs_code", models.CharField(blank=True, max_length=14, verbose_name="HS code")),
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
                "indexes": [models.Index(fields=["organization", "name_key"], name="products_by_name")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("name_key", ""), _negated=True), name="product_has_a_name"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("sku_key", ""), _negated=True),
                        fields=("organization", "sku_key"),
                        name="sku_names_one_product",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Pack",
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
                ("unit", models.CharField(help_text="As `units.canonical` writes it.", max_length=30)),
                (
                    "quantity",
                    models.DecimalField(
                        decimal_places=6,
                        help_text="How many of the product's own unit it holds.",
                        max_digits=20,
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
                    "product",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="packs",
                        to="identity.product",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("quantity__gt", Decimal("0"))), name="pack_holds_something"
                    ),
                    models.UniqueConstraint(fields=("product", "unit"), name="product_has_a_pack_once"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Identifier",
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
                ("kind", models.CharField(choices=[("tax_id", "Tax Id"), ("gtin", "Barcode")])),
                ("value", models.CharField()),
                (
                    "key",
                    models.CharField(
                        help_text="The value without what is sometimes left off, such as a country prefix."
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
                    "party",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="identifiers",
                        to="identity.party",
                    ),
                ),
                (
                    "product",
                    aradus.tenancy.tables.TenantKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="identifiers",
                        to="identity.product",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["organization", "kind", "key"], name="identifiers_by_key")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("party", "kind", "value"), name="party_has_an_identifier_once"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "gtin")),
                        fields=("organization", "key"),
                        name="barcode_names_one_product",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("kind", "tax_id"), ("party__isnull", False), ("product", None)),
                            models.Q(("kind", "gtin"), ("party", None), ("product__isnull", False)),
                            _connector="OR",
                        ),
                        name="tax_id_names_a_party_and_barcode_a_product",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Alias",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("party", "Party"),
                            ("product", "Product"),
                            ("port", "Seaport"),
                            ("airport", "Airport"),
                            ("carrier", "Carrier"),
                            ("vessel", "Vessel"),
                        ]
                    ),
                ),
                ("text", models.CharField(max_length=500)),
                (
                    "key",
                    models.CharField(
                        db_collation="C", editable=False, help_text="As `aliases.key` writes it."
                    ),
                ),
                ("is_sku", models.BooleanField(default=False, verbose_name="is a SKU")),
                (
                    "code",
                    models.CharField(
                        blank=True, help_text="The UN/LOCODE, IATA code, SCAC or IMO number it means."
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("correction", "A correction"),
                            ("operator", "Typed in"),
                            ("import", "An import"),
                            ("merge", "A merge"),
                        ]
                    ),
                ),
                ("effective_from", models.DateField(blank=True, null=True)),
                ("effective_until", models.DateField(blank=True, null=True)),
                (
                    "retired_at",
                    models.DateTimeField(help_text="While this is set, it holds on no day.", null=True),
                ),
                (
                    "is_contested",
                    models.BooleanField(
                        default=False, help_text="Held back until a person settles a collision."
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
                    "counterparty",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        help_text="Whose documents. Empty for everyone's.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="identity.party",
                    ),
                ),
                (
                    "party",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="aliases",
                        to="identity.party",
                    ),
                ),
                (
                    "product",
                    aradus.tenancy.tables.TenantKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="aliases",
                        to="identity.product",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "aliases",
                "indexes": [models.Index(fields=["organization", "key"], name="aliases_by_key")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("effective_until", None), ("retired_at", None)),
                        fields=("organization", "key", "kind", "counterparty"),
                        name="spelling_has_one_meaning_in_its_scope",
                        nulls_distinct=False,
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("code", ""), ("kind", "party"), ("party__isnull", False), ("product", None)
                            ),
                            models.Q(
                                ("code", ""), ("kind", "product"), ("party", None), ("product__isnull", False)
                            ),
                            models.Q(
                                models.Q(("kind__in", ["party", "product"]), _negated=True),
                                ("party", None),
                                ("product", None),
                                models.Q(("code", ""), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="alias_means_one_record_of_its_kind",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("effective_until__gte", models.F("effective_from"))),
                        name="alias_ends_after_it_starts",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Token",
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
                            ("party", "Party"),
                            ("product", "Product"),
                            ("port", "Seaport"),
                            ("airport", "Airport"),
                            ("carrier", "Carrier"),
                            ("vessel", "Vessel"),
                        ]
                    ),
                ),
                ("text", models.CharField(db_collation="C")),
                ("record_id", models.UUIDField()),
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
                    models.Index(
                        fields=["organization", "kind", "text", "record_id"], name="records_by_token"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Vessel",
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
                ("imo", models.CharField(max_length=7, verbose_name="IMO number")),
                ("name", models.CharField(max_length=100)),
                ("name_key", models.CharField(editable=False)),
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
                    models.UniqueConstraint(fields=("organization", "imo"), name="imo_names_one_vessel")
                ],
            },
        ),
    ]
