"""For a record's page: where each of its values is printed, and who decided it."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from pipeline.catalog import queries as catalog
from pipeline.proposals import standing
from pipeline.proposals.models import Decision, Proposal
from pipeline.records.models import Materialization
from pipeline.review import display


def of(materialization: Materialization) -> dict[str, Any]:
    document = materialization.document
    standings = standing.of_decisions(materialization.decision_ids)
    fields = display.fields(
        catalog.type_of(materialization.run, document).properties, standing.fields(standings)
    )
    return {
        "viewer": display.viewer(document, fields),
        "fields": [field for field in fields if not field.is_empty],
        "matches": {
            subject: each.decision
            for (kind, subject), each in standings.items()
            if kind == Proposal.Type.ENTITY_MATCH
        },
    }


def more_rows(request: HttpRequest, decision_id: UUID, start: int) -> HttpResponse:
    decision = get_object_or_404(Decision.objects.select_related("proposal__run__document"), id=decision_id)
    proposal, document = decision.proposal, decision.proposal.run.document
    schema = catalog.type_of(proposal.run, document).properties.get(proposal.subject) if document else None
    if not schema or schema["x-kind"] != "table":
        raise Http404
    field = display.Field(proposal.subject, schema, standing.Standing(proposal, decision))
    return render(request, "pipeline/_provenance_rows.html", {"field": field, "part": field.part(start)})
