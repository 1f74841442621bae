import django.db.models.deletion
from django.db import migrations, models

import aradus.tenancy.tables


class Migration(migrations.Migration):
    dependencies = [
        ("aradus", "0001_initial"),
        ("identity", "0001_initial"),
        ("pipeline", "0001_initial"),
        ("settlement", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="bill",
            name="entity",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="identity.party",
                verbose_name="our company",
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="counterparty",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="identity.party",
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="entity",
            field=aradus.tenancy.tables.TenantKey(
                db_constraint=False,
                help_text="Our company.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="identity.party",
            ),
        ),
        migrations.AddIndex(
            model_name="bill",
            index=models.Index(
                models.F("organization"),
                models.Case(models.When(doc_class="arrival_notice", then=0), default=1),
                models.F("id"),
                condition=models.Q(("state", "recorded")),
                include=("doc_class", "match", "due_on"),
                name="bills_to_approve",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("actor_type", "import"), ("posted_on__isnull", False), _connector="OR"),
                fields=["organization", "bill"],
                include=("id", "posted_on", "actor_type"),
                name="revisions_in_the_accounts",
            ),
        ),
    ]
