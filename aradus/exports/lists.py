"""An admin's list as rows of values: the columns that it shows, with dates and amounts as they are."""

import html
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.contrib.admin import ModelAdmin
from django.contrib.admin.utils import label_for_field
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import FileResponse
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from aradus import money
from aradus.exports import files

TAG = re.compile(r"<[^<>]*>")


def download(admin: ModelAdmin[Any], names: Sequence[Any], rows: QuerySet[Any], suffix: str) -> FileResponse:
    headers = [capfirst(str(label_for_field(name, admin.model, admin))) for name in names]
    readers = [_reader(admin, name) for name in names]

    def values() -> Generator[list[Any], None, None]:
        # Outside a transaction, PostgreSQL would copy the whole result before giving the first row.
        with transaction.atomic():
            for row in rows.iterator(files.AT_ONCE):
                yield [_plain(read(row)) for read in readers]

    with closing(values()) as each:
        return files.download(str(admin.opts.verbose_name_plural), suffix, headers, each)


def _reader(admin: ModelAdmin[Any], name: Any) -> Callable[[Model], Any]:
    """Looks where the admin's list does, but once for each column and not for each cell."""
    if callable(name):
        return name
    if field := next((each for each in admin.opts.concrete_fields if each.name == name), None):
        labels = dict(field.flatchoices)
        return (lambda row: labels.get(getattr(row, name))) if labels else attrgetter(name)
    if name != "__str__" and hasattr(admin, name):
        return getattr(admin, name)

    def follow(row: Any) -> Any:
        for step in [name] if name == "__str__" else name.split("__"):
            row = row and getattr(row, step)
        return row() if callable(row) else row

    return follow


def _plain(value: Any) -> Any:
    if isinstance(value, SafeString):
        return html.unescape(" ".join(TAG.sub(" ", value).split()))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return (
        value
        if value is None or isinstance(value, money.Shown | Decimal | int | float | date)
        else str(value)
    )
