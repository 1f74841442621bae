"""Sets a fresh reading against the organization's record, before its fields are decided."""

from dataclasses import replace

from pipeline.learning import calibration, pauses, tallies
from pipeline.learning.calibration import Record, Slice
from pipeline.reading.results import FieldReading, Reading

POOR_RECORD = "Values like this one have had to be corrected too often in your organization."
PAUSED = "Spot checks found this field wrong too often, so it is asked until an admin resumes automation."


def adapt(reading: Reading) -> Reading:
    records = tallies.records(calibration.keys(reading.document_type, reading.layout))
    fields = {
        name: _adapted(reading, name, records) if records else each for name, each in reading.fields.items()
    }
    for name in pauses.fields(reading.document_type, reading.layout) & fields.keys():
        fields[name] = replace(fields[name], flagged=True, reasons=[*fields[name].reasons, PAUSED])
    return replace(reading, fields=fields)


def _adapted(reading: Reading, name: str, records: dict[Slice, Record]) -> FieldReading:
    field = reading.fields[name]
    if not (family := calibration.family(name, field)):
        return field
    chain = calibration.slices(family, reading.document_type, reading.layout, name)
    confidence, flagged = calibration.adjusted(name, field, [records.get(each, Record()) for each in chain])
    return replace(
        field,
        confidence=confidence,
        flagged=flagged,
        reasons=(field.reasons or [POOR_RECORD]) if flagged else [],
        signals=field.signals | {"prior": field.confidence},
    )
