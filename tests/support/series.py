"""A reviewer who knows what is printed, for showing what one review teaches."""

from pipeline.reading import schemas
from pipeline.reading.evaluation.matching import TABLE_NUMBERS, is_right


def corrections(values, expected):
    """What such a reviewer types, given what was read."""
    typed = {}
    for name, gold in expected.items():
        if name in values and not is_right(name, values[name], gold):
            if name in TABLE_NUMBERS:
                columns = schemas.load("invoice_v4")["properties"][name]["items"]["properties"]
                typed[name] = [{column: _first(row.get(column)) for column in columns} for row in gold or []]
            else:
                typed[name] = _first(gold)
    return typed


def _first(gold):
    return gold[0] if isinstance(gold, list) else gold
