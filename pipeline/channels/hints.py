"""What a person may say about the files that they hand in."""

from typing import Any
from uuid import UUID

from aradus.errors import Refused
from pipeline.catalog import queries as catalog
from pipeline.linking.linkables import linkables
from pipeline.reading.values.folding import squeeze


def requested(document_type: str, shipment: str) -> dict[str, Any]:
    """For `Arrival.requested`. A hint that means nothing is refused, so that it is not silently lost."""
    if document_type and document_type not in (known := catalog.today().labels):
        raise Refused(f"The document type must be one of {', '.join(known)}.", code="invalid")
    said = {"document_type": document_type, "shipment": shipment.strip() and _shipment_id(shipment.strip())}
    return {name: value for name, value in said.items() if value}


def _shipment_id(text: str) -> str:
    try:
        ids, numbers = [UUID(text)], {}
    except ValueError:
        ids, numbers = [], {kind: [squeeze(text)] for kind in ("bl", "booking", "container")}
    found = list(linkables["shipment"].targets(numbers, ids))
    if len(found) != 1:
        how_many = "Several shipments have" if found else "No shipment has"
        raise Refused(f"{how_many} that number. Give another, or leave it out.", code="unknown_shipment")
    return str(found[0].record.id)
