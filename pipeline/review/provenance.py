"""For a record's page: where each of its values is printed, and who decided it."""

from typing import Any

from pipeline.documents.types import document_types
from pipeline.proposals import standing
from pipeline.proposals.models import Proposal
from pipeline.records.models import Materialization
from pipeline.review import display


def of(materialization: Materialization) -> dict[str, Any]:
    document = materialization.document
    standings = standing.of_decisions(materialization.decision_ids)
    fields = display.fields(document_types[document.document_type].properties, standing.fields(standings))
    return {
        "viewer": display.viewer(document, fields),
        "fields": [field for field in fields if not field.is_empty],
        "matches": {
            subject: each.decision
            for (kind, subject), each in standings.items()
            if kind == Proposal.Type.ENTITY_MATCH
        },
    }
