"""For a party's page: the document that it was added from, so that its values can be asked about too."""

from typing import Any

from aradus.console.panels import Panel
from aradus.records import audit
from identity.models import Party
from pipeline.catalog import queries as catalog
from pipeline.parties.settling import SOURCED
from pipeline.proposals import standing
from pipeline.proposals.models import Proposal
from pipeline.review import display


def _context(party: Party) -> dict[str, Any]:
    if (event := audit.history(party.id).filter(action=SOURCED).first()) is None:
        return {}
    creation = Proposal.objects.select_related("run__document__delivery").filter(id=event.after).first()
    if creation is None or (document := creation.run.document) is None:
        return {}
    standings = standing.of_run(creation.run_id)
    match = standings.get((Proposal.Type.ENTITY_MATCH, creation.subject))
    names = match.proposal.features["fields"] if match else []
    fields = display.fields(catalog.type_of(creation.run, document).properties, standing.fields(standings))
    return {
        "document": document,
        "fields": [each for each in fields if each.name in names and not each.is_empty],
    }


PANEL = Panel("Origin", Party, "pipeline/_origin.html", _context)
