"""An e-invoice's values as a reading: certain, unless the invoice contradicts itself."""

from typing import Any

from pipeline.reading import checks
from pipeline.reading.einvoice.file import XmlFile
from pipeline.reading.einvoice.values import EInvoice
from pipeline.reading.results import FieldReading, Reading
from pipeline.reading.values import identifiers

CERTAIN = 1.0
DISPUTED = 0.5


def of_file(file: XmlFile) -> Reading:
    fields = stated_fields(file.invoice)
    for name, field in fields.items():
        field.cells = file.drawing.cells.get(name, [])
        field.source = file.drawing.sources.get(name)
        point_at_first_cell(field)
    return Reading((1, file.page_count), fields)


def stated_fields(invoice: EInvoice) -> dict[str, FieldReading]:
    wrong_sums = checks.problems(invoice.data)
    fields = {name: certain(value) for name, value in invoice.data.items()}
    for name, field in fields.items():
        for reason in (*invoice.problems[name], *wrong_sums.get(name, ())):
            dispute(field, reason)
    if identifiers.is_broken_iban(invoice.data.get("bank_account") or ""):
        dispute(fields["bank_account"], "The length or the check digits of this IBAN are wrong.")
    return fields


def certain(value: Any) -> FieldReading:
    return FieldReading(value, CERTAIN, flagged=False)


def dispute(field: FieldReading, reason: str) -> None:
    field.flagged, field.confidence = True, min(field.confidence, DISPUTED)
    field.reasons.append(reason)


def point_at_first_cell(field: FieldReading) -> None:
    field.source = field.source or next((source for row in field.cells for source in row.values()), None)
