"""The parts of the API to which a token can be kept. Within them, its role says what it may change."""

import re

from django.http import HttpRequest

SCOPES = {
    "upload": r"POST /v1/(extractions|mail)$",
    "documents": r"\w+ /v1/(extractions|mail|schemas|tasks|paperless|callback-secret)(/|$)",
    "bills": r"\w+ /v1/(bills|adjustments|payments|to-pay|ageing|budgets|codes|month-end)(/|$)",
    "orders": r"\w+ /v1/(orders|quotes|requests|goods-receipts)(/|$)",
    "shipments": r"\w+ /v1/(shipments|bookings|freight-requests|freight-quotes|exchange-rates)(/|$)",
    "parties": r"\w+ /v1/(parties|contacts|bank-accounts|products|aliases|vessels|match)(/|$)",
    "erp": r"\w+ /v1/(erp|export-batches)(/|$)",
}


def allow(scopes: list[str], request: HttpRequest) -> bool:
    """A token with no scopes reaches everything."""
    call = f"{request.method} {request.path}"
    return (
        not scopes
        or request.path == "/v1/openapi.json"
        or any(re.match(SCOPES[each], call) for each in scopes)
    )
