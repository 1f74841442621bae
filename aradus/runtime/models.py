from django.db import models


class Installation(models.Model):
    """The one row that says what every machine on this database must share."""

    key_digest = models.CharField()
    storage_key = models.CharField(help_text="A file by which a machine knows the right storage.")
