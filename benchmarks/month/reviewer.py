"""Somebody who knows the truth, and looks only at what is asked."""

from typing import Any

from benchmarks.month.post import Letter
from identity import queries as identity
from identity import spelling
from identity.models import Party
from pipeline.inbox.models import WorkItem
from pipeline.reading.evaluation.matching import is_right
from pipeline.reading.synthetic import Rendered
from pipeline.review import operations
from pipeline.runs.case import Case
from pipeline.tasks.models import Task
from tests.support.office import Office

Reply = tuple[str, dict[str, Any]]


def corrections(case: Case, printed: Rendered, names: list[str]) -> dict[str, Any]:
    """What has to be typed into these fields. What the truth leaves open to argument stands."""
    typed, truth, values = {}, {"tax": [None, "0"]} | printed.expected, case.values
    for name in truth.keys() & set(names):
        schema, gold = case.type.properties[name], truth[name]
        if schema["x-kind"] == "codes":
            if set(values[name] or ()) != set(gold or ()):
                typed[name] = gold or []
        elif is_right(name, values[name], gold):
            continue
        elif schema["x-kind"] == "table":
            columns = schema["items"]["properties"]
            typed[name] = [{each: row.get(each) and str(row[each]) for each in columns} for row in gold or []]
        else:
            typed[name] = gold[0] if isinstance(gold, list) else gold
    return {"document_type": typed["document_type"]} if "document_type" in typed else typed


def answer(office: Office, task: Task, item: WorkItem, letter: Letter) -> None:
    """About fields, only the flagged ones are read. Any other question makes one read the whole page first."""
    if task.kind == "split":
        whole = f"1-{item.page_count}:{letter.printed.gold['document_type']}"
        return office.answer(task, "correct", documents=whole)
    case = Case(item)
    typed = corrections(case, letter.printed, case.flagged if task.kind == "field" else list(case.fields))
    if task.kind == "audit":
        office.answer(task, "confirm", **typed)
    elif typed or case.flagged:
        confirmed = [] if "document_type" in typed else case.flagged
        operations.review(actor=office.admin, item_id=item.id, corrections=typed, confirmed=confirmed)
        office.work()
    else:
        action, params = _reply(task, letter)
        office.answer(task, action, **params)


def _reply(task: Task, letter: Letter) -> Reply:
    match task.kind:
        case "entity":
            own = task.key == "own_entity"
            party = identity.own_entities()[0] if own else known_as(letter.supplier.party.name)
            return ("match", {"party": str(party.id)}) if party else ("create", {})
        case "bank_account":
            return "verify", {"how": "Rang the supplier on the number that we had."}
        case "version":
            return {"revision": "revise", "copy": "keep"}.get(letter.kind, "new_bill"), {}
        case "duplicate":
            return "same" if letter.kind == "copy" else "separate", {}
        case "replacement":
            return "separate", {}
    return "accept", {}


def known_as(name: str) -> Party | None:
    return identity.parties().filter(name_key=spelling.name_key(name)).first()
