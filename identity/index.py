"""The token table, which finds parties and products by parts of their names."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db import connection
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from aradus.tenancy.context import current_organization_id
from identity import spelling
from identity.models import Kind, Party, Product, Token

# An id starts with its record's time, so that a bulk load appends to the id indexes.
INSERT = """
INSERT INTO identity_token (id, organization_id, kind, text, record_id)
SELECT (left(record_id::text, 18) || right(gen_random_uuid()::text, 18))::uuid, %s, %s, text, record_id
FROM unnest(%s::text[], %s::uuid[]) AS each (texts, record_id), string_to_table(texts, ' ') AS text
"""
WITHIN = "SELECT record_id FROM identity_token WHERE kind = %s AND text BETWEEN {} AND {}"
COMMON = 1200
# A token counts for more the fewer records have it. A common one is cut off, which gives the cost a ceiling,
# and then counts for next to nothing, because its holders are only a sample.
SHORT_LIST = f"""
WITH hits AS MATERIALIZED (
    SELECT unnest(CASE holders WHEN {COMMON} THEN ids[:50] ELSE ids END) AS record_id,
        CASE holders WHEN {COMMON} THEN 0.001 ELSE 1 / sqrt(holders + 5) END AS weight
    FROM unnest(%s::text[], %s::text[]) AS probe (low, high), LATERAL (
        SELECT array_agg(record_id) AS ids, count(*) AS holders
        FROM ({WITHIN.format("low", "high")} ORDER BY text LIMIT {COMMON}) hit
    ) found
)
SELECT record_id::text, (SELECT name FROM identity_{{kind}} WHERE id = record_id)
FROM (SELECT record_id FROM hits GROUP BY record_id ORDER BY sum(weight) DESC LIMIT 500) sharing
"""
LAST = chr(0x10FFFF)
MOST_FOUND = 1000


def tokens(name: str) -> set[str]:
    """Words; pairs, which are rare where every word is common; an ending, for a name that starts misspelt."""
    words = _words(name)
    pairs = (f"_{one[:4]}_{other[:4]}" for one, other in pairwise(words))
    return {*words, *pairs, *(f"~{word[-4:]}" for word in words[:1])}


def _words(name: str) -> list[str]:
    return [word[:30] for word in spelling.words(name)[:16]]


def add(records: Sequence[Party] | Sequence[Product]) -> None:
    """For records of one model that have just been inserted or renamed."""
    if records:
        texts = [" ".join(tokens(each.name)) for each in records]
        kind, ids = records[0]._meta.model_name, [each.id for each in records]
        with connection.cursor() as cursor:
            cursor.execute(INSERT, [current_organization_id(), kind, texts, ids])


def remove(record: Party | Product) -> None:
    """Call it while the record still has the name under which it was added."""
    kind = str(record._meta.model_name)
    Token.objects.filter(kind=kind, text__in=tokens(record.name), record_id=record.id).delete()


def short_list(kind: Kind, name: str) -> list[UUID]:
    """The records that share the most with a name."""
    probes = [(each, each) for each in tokens(name)]
    probes += [(word[:3], word[:3] + LAST) for word in _words(name)[:2] if len(word) > 3]
    if not probes:
        return []
    names = dict(_rows(SHORT_LIST.format(kind=kind.value), [*map(list, zip(*probes, strict=True)), kind]))
    nearest = process.extract(name, names, scorer=fuzz.token_sort_ratio, processor=default_process, limit=20)
    return [UUID(record_id) for _, _, record_id in nearest]


def having_words(kind: Kind, text: str) -> list[UUID]:
    """The records with a word that starts with each of the words typed."""
    words = _words(text)[:6]
    statement = " INTERSECT ".join([WITHIN.format("%s", "%s")] * len(words))
    values = [value for word in words for value in (kind, word, word + LAST)]
    return [row[0] for row in _rows(f"{statement} LIMIT {MOST_FOUND}", values)] if words else []


def _rows(statement: str, values: list[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall()
