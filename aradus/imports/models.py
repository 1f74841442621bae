from django.db import models

from aradus.tenancy.tables import Attributed


class Import(Attributed):
    """A file of records. What it wrote names it as the actor, with this row's id."""

    kind = models.CharField()
    file_name = models.CharField("file")
    storage_key = models.CharField()
    options = models.JSONField(default=dict)
    imported_at = models.DateTimeField("imported", null=True, blank=True)
    summary = models.CharField("rows", blank=True)
    problems = models.JSONField(default=list, help_text="Pairs of a row's number and the cause.")
    notes = models.JSONField(default=list)

    changeable = ("options", "imported_at", "summary", "problems", "notes")

    def __str__(self) -> str:
        return f"Import of {self.file_name}"
