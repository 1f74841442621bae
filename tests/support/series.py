"""A reviewer who knows what is printed, for showing what one review teaches."""

from itertools import islice

from pipeline.reading import schemas
from pipeline.reading.evaluation.matching import TABLE_NUMBERS, is_right
from pipeline.reading.synthetic import Recipe, generate
from pipeline.review import operations
from pipeline.runs.case import Case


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


def review(office, item, expected):
    """Puts right whatever is wrong, and agrees with the rest."""
    if Case(item).values["document_type"] != expected["document_type"]:
        _correct(office, item, {"document_type": expected["document_type"]})
    _correct(office, item, corrections(Case(item).values, expected))
    return office.accept_all(item)


def _correct(office, item, typed):
    confirmed = [] if "document_type" in typed else Case(item).flagged
    operations.review(actor=office.admin, item_id=item.id, corrections=typed, confirmed=confirmed)
    office.work()
    item.refresh_from_db()


def judge(item, expected):
    """The fields that are flagged, and those that were accepted wrong."""
    fields = Case(item).fields
    accepted = {name: each.value for name, each in fields.items() if each.settled}
    return Case(item).flagged, list(corrections(accepted, expected))


def follow(office, files, *, only_flagged=False):
    """Reviews the first of (content, expected) pairs, and judges the others, of which nobody reviews any."""
    (content, expected), *later = files
    first = office.take_in(content)
    seen = {"document_type", *Case(first).flagged} if only_flagged else expected
    review(office, first, {name: each for name, each in expected.items() if name in seen})
    return [judge(office.take_in(content), expected) for content, expected in later]


def generated(suppliers, length, seed, **recipe):
    """One list of (content, expected) pairs for each supplier."""
    recipe = Recipe(**{"series": length, "made_up_labels": True, "document_type": "invoice"} | recipe)
    cases = generate(suppliers * length, seed, recipe)
    for _ in range(suppliers):
        yield [(case.rendered.content, case.rendered.expected) for case in islice(cases, length)]
