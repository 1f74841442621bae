"""The token table, which finds parties and products by parts of their names."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db import connection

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
# A token counts for more the fewer records have it, and a common one is cut off, so the cost has a ceiling.
SHORT_LIST = f"""
SELECT record_id FROM unnest(%s::text[], %s::text[]) AS probe (low, high), LATERAL (
    SELECT record_id, count(*) OVER () AS holders FROM ({WITHIN.format("low", "high")} ORDER BY text LIMIT 300) hit
) hits GROUP BY record_id ORDER BY sum(1 / sqrt(holders + 5)) DESC, record_id LIMIT 40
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
    probes += [(word[:4], word[:4] + LAST) for word in _words(name) if len(word) > 3]
    return _ids(SHORT_LIST, [*map(list, zip(*probes, strict=True)), kind]) if probes else []


def having_words(kind: Kind, text: str) -> list[UUID]:
    """The records with a word that starts with each of the words typed."""
    words = _words(text)[:6]
    statement = " INTERSECT ".join([WITHIN.format("%s", "%s")] * len(words))
    values = [value for word in words for value in (kind, word, word + LAST)]
    return _ids(f"{statement} LIMIT {MOST_FOUND}", values) if words else []


def _ids(statement: str, values: list[Any]) -> list[UUID]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return [row[0] for row in cursor.fetchall()]
