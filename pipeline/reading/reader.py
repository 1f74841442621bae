"""The reader's front door: an open file in, its documents out."""

from pipeline.reading import added, schemas
from pipeline.reading.inputs import OpenFile, formats
from pipeline.reading.interpreter import interpret
from pipeline.reading.memory.recalling import with_memory
from pipeline.reading.results import Hints, Reading

NO_HINTS = Hints()


def read(file: OpenFile, hints: Hints = NO_HINTS) -> list[Reading]:
    """May raise `Unreadable`, for damage that shows only when a page is drawn."""
    return [added.read(file.pages, hints, lambda told: _read_built_in(file, told))]


def _read_built_in(file: OpenFile, hints: Hints) -> Reading:
    may_be_invoice = hints.document_type in (None, *schemas.INVOICE_TYPES)
    reading = _read_einvoice(file, hints) if may_be_invoice else None
    return reading or _read_print(file, hints)


def _read_print(file: OpenFile, hints: Hints) -> Reading:
    reading = _read_pages(file, hints)
    return _read_pages(file, hints) if _lacks_print(reading) and file.read_letterhead() else reading


def _lacks_print(reading: Reading) -> bool:
    """A name only in a logo, or labels drawn as pictures, are worth a second of OCR. Ordinary files never wait."""
    fields = reading.fields
    if not (supplier := fields.get("vendor_name")):
        return fields["document_type"].signals.get("labelled") == 0
    return supplier.value is None or (supplier.flagged and supplier.signals.get("vouched") == 0)


def _read_pages(file: OpenFile, hints: Hints) -> Reading:
    return with_memory(file.pages(), interpret(file.pages(), hints, file.reread), hints)


def _read_einvoice(file: OpenFile, hints: Hints) -> Reading | None:
    attachments = file.attachments()
    if file.mime != formats.XML and not attachments:
        return None
    # Most files are no e-invoices, and need not wait for the XML libraries to load.
    from pipeline.reading.einvoice import hybrid, readings
    from pipeline.reading.einvoice.file import XmlFile

    if isinstance(file, XmlFile):
        reading = readings.of_file(file)
    else:
        reading = hybrid.merge(attachments, file.pages(), interpret(file.pages(), hints, file.reread))
    if hints.document_type:
        reading.fields["document_type"] = readings.certain(hints.document_type)
    return reading
