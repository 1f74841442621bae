from django.db import models


class Throttle(models.Model):
    """The table of Django's database cache. As a model, it is migrated and checked like any other."""

    cache_key = models.CharField(primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)
