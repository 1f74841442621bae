from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from aradus.tenancy.tables import OWN_ROWS, TenantKey, TenantModel

# Row-level security would keep PostgreSQL off the full-text index, so this runs as the owner and applies the
# same condition itself. EXECUTE plans each search anew: a common word is quicker to find by walking the items.
FIND = f"""
CREATE OR REPLACE FUNCTION items_with_words(wanted tsquery, most integer) RETURNS SETOF uuid
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $function$
BEGIN
    RETURN QUERY EXECUTE $query$
        SELECT item_id FROM pipeline_searchtext WHERE {OWN_ROWS} AND words @@ $1 ORDER BY item_id DESC LIMIT $2
    $query$ USING wanted, most;
END $function$
"""


class SearchText(TenantModel):
    """The words on a document's pages. A very long one has several rows."""

    item = TenantKey("pipeline.WorkItem", related_name="+", db_index=False)
    words = SearchVectorField()

    routines = (FIND,)

    class Meta:
        indexes = [
            GinIndex(name="text_by_word", fields=["words"]),
            models.Index(name="text_by_item", fields=["organization", "item"]),
        ]
