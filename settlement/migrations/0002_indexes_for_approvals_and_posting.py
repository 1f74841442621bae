from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("aradus", "0001_initial"),
        ("identity", "0001_initial"),
        ("pipeline", "0001_initial"),
        ("settlement", "0001_initial"),
    ]

    operations = [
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
