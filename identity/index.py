"""The token table, which finds parties and products by parts of their names."""

from collections.abc import Sequence
from itertools import pairwise

from django.db import connection

from aradus.tenancy.context import current_organization_id
from identity import spelling
from identity.models import Party, Product, Token

INSERT = """
INSERT INTO identity_token (id, organization_id, kind, text, record_id)
SELECT gen_random_uuid(), %s, %s, text, record_id
FROM unnest(%s::text[], %s::uuid[]) AS each (texts, record_id), string_to_table(texts, ' ') AS text
"""


def tokens(name: str) -> set[str]:
    """Words, and neighbouring pairs, which are rare even where every word is common."""
    words = [word[:30] for word in spelling.words(name)[:16]]
    return {*words, *(f"_{one[:4]}_{other[:4]}" for one, other in pairwise(words))}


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
