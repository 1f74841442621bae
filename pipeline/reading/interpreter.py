"""From the pages of one document to its calibrated fields."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any

from pipeline.reading import checks, schemas, vocabulary
from pipeline.reading.confidence.grading import grade
from pipeline.reading.evidence import Finding
from pipeline.reading.invoice import fields as invoice
from pipeline.reading.layout.copies import without_copies
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.page import Page, Reread
from pipeline.reading.results import FieldReading, Hints, Reading
from pipeline.reading.values import currencies, numbers

AS_DOCUMENT = {
    "document_number": "invoice_number",
    "issue_date": "invoice_date",
    "issuer_name": "vendor_name",
}


def interpret(pages: list[Page], hints: Hints, reread: Reread | None = None) -> Reading:
    return Reading((pages[0].number, pages[-1].number), _read(pages, hints))


def _read(pages: list[Page], hints: Hints) -> dict[str, FieldReading]:
    sheet = Sheet(without_copies(pages), vocabulary.lexicon("labels"))
    found = invoice.read(sheet, hints)
    properties = schemas.properties_for(found["document_type"].value)
    findings = {name: found[AS_DOCUMENT.get(name, name)] for name in properties}
    writers = {name: _writer(rule, found["currency"].value) for name, rule in properties.items()}
    data = {name: writers[name](finding.value) for name, finding in findings.items()}
    for name, sentences in checks.problems(data).items():
        findings[name].doubts += sentences
    _doubt_unread_print(pages, findings)
    return {name: grade(name, finding, writers[name], sheet.ocr) for name, finding in findings.items()}


def _writer(rule: schemas.Schema, currency: str | None) -> Callable[[Any], Any]:
    """Puts a value into the form that its schema gives."""
    columns = {
        name: _writer(each, currency) for name, each in rule.get("items", {}).get("properties", {}).items()
    }

    def write(value: Any) -> Any:
        if isinstance(value, list):
            return [{name: column(row[name]) for name, column in columns.items()} for row in value]
        if isinstance(value, Decimal):
            is_money = rule["x-kind"] == "amount" or rule["title"] == "Unit price"
            return currencies.written(value, currency) if is_money else numbers.plain(value)
        if isinstance(value, str):
            return value[: rule.get("maxLength")]
        return value.isoformat() if isinstance(value, date) else value

    return write


def _doubt_unread_print(pages: list[Page], findings: dict[str, Finding]) -> None:
    """Print that could not be read may hold a line, the issuer's name, or whatever seems absent."""
    doubts = list(dict.fromkeys(doubt for page in pages for doubt in page.doubts))[:3]
    for name, finding in findings.items():
        missing = finding.value is None and name in ("due_date", "subtotal", "tax")
        if missing or name in ("line_items", "vendor_name", "issuer_name"):
            finding.doubts += doubts
