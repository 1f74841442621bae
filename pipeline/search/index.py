from collections.abc import Iterator
from uuid import UUID

from django.db import connection
from django.db.models.expressions import RawSQL
from django.utils.formats import date_format
from django.utils.timezone import localdate

from aradus import money
from aradus.console.search import Hit
from aradus.templatetags.console import words
from pipeline.inbox.models import WorkItem
from pipeline.reading.page import Page, Word
from pipeline.search import tokens
from pipeline.search.models import SearchText

TOKENS_A_ROW = 10_000
"""Keeps a row well under PostgreSQL's limit of 1 MB for a tsvector."""


def keep(item: WorkItem, pages: list[Page]) -> None:
    if item.version:
        forget(item)
    name = item.delivery.file_name if item.delivery else ""
    printed = [word.text for page in pages for word in _in_reading_order(page)]
    found = sorted(tokens.of_text([*name.split(), *printed]))
    for start in range(0, len(found), TOKENS_A_ROW):
        vector = RawSQL(
            "array_to_tsvector(string_to_array(%s, ' '))", [" ".join(found[start : start + TOKENS_A_ROW])]
        )
        SearchText.objects.create(item=item, words=vector)


def forget(item: WorkItem) -> None:
    SearchText.objects.filter(item=item).delete()


def items_with(text: str, most: int) -> list[UUID]:
    """The newest that print these words."""
    if not (query := tokens.query(text)):
        return []
    with connection.cursor() as cursor:
        cursor.execute("SELECT items_with_words(%s::tsquery, %s)", [query, most])
        return [found for (found,) in cursor]


def find(text: str, most: int) -> Iterator[Hit]:
    ids = items_with(text, 2 * most)
    for item in (
        WorkItem.objects.filter(id__in=ids, deleted_at=None).select_related("delivery").order_by("-id")[:most]
    ):
        yield Hit(
            item.title,
            item.get_absolute_url(),
            f"{words(item.document_type)}, received {date_format(localdate(item.created_at))}",
            "" if item.total is None else money.display(item.total, item.currency),
        )


def _in_reading_order(page: Page) -> list[Word]:
    return sorted(page.words, key=lambda word: (round(word.y1 / 4), word.x0))
