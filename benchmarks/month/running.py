"""Lives through the month: each day the orders are imported, the post is taken in, and the questions are answered."""

import csv
import io
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

from benchmarks.month import cargo, checking, reviewer, suppliers
from benchmarks.month.post import Letter, Writer
from pipeline.inbox.models import WorkItem
from pipeline.reading.synthetic import Rendered
from pipeline.runs.case import Case
from pipeline.tasks.models import Task
from tests.support.importing import causes, imported
from tests.support.office import Office

SUPPLIERS, INVOICES, CONTAINERS = 400, 3000, 60


class Asked(NamedTuple):
    kind: str
    doubts: dict[str, list[str]]
    """By flagged field, the reasons given."""
    corrected: list[str]


@dataclass
class Month:
    letters: dict[UUID, Letter] = field(default_factory=dict)
    """By work item."""
    asked: dict[Letter, list[Asked]] = field(default_factory=lambda: defaultdict(list))
    faults: list[checking.Fault] = field(default_factory=list)


class DefaultOffice(Office):
    def audit(self, *, percent: int) -> None:
        """Leaves the default policy in force."""


def invent(scale: float, seed: int) -> tuple[dict[str, list[suppliers.Row]], list[Letter]]:
    """The master data, by kind of import, and the post."""
    rng = Random(f"month:{seed}")
    importer, writer = suppliers.invent_importer(rng), Writer(rng)
    firms = suppliers.invent_suppliers(rng, importer, round(SUPPLIERS * scale), round(INVOICES * scale))
    invoices = [letter for each in firms for letter in writer.invoices(each)]
    sequels = [letter for each in invoices for letter in writer.sequels(each)]
    forwarders = [each for each in firms if each.kind == "forwarder"]
    shipped = list(cargo.shipments(writer, invoices, forwarders, max(1, round(CONTAINERS * scale))))
    books = {
        "parties": suppliers.party_rows(rng, importer, firms),
        "products": suppliers.product_rows(rng, firms),
    }
    return books, writer.posted([*invoices, *sequels, *shipped])


def run(office: DefaultOffice, scale: float, seed: int) -> Month:
    books, post = invent(scale, seed)
    month = Month()
    with office.entered():
        for kind, rows in books.items():
            _import(office, kind, rows)
        for day, group in groupby(post, lambda each: each.day):
            today, start = list(group), time.monotonic()
            _import(office, "orders", [row for each in today for row in each.order])
            for letter in today:
                month.letters[office.receive(letter.printed.content).id] = letter
                office.work()
            _review(office, month)
            print(f"day {day}: {len(today)} documents in {time.monotonic() - start:.0f} s", file=sys.stderr)
        month.faults = list(checking.faults(month.letters))
    return month


def _import(office: Office, kind: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        writer = csv.DictWriter(file := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        batch = imported(office, kind, file.getvalue(), conventions={"number": "."})
        assert not batch.problems, causes(batch)


def _review(office: Office, month: Month) -> None:
    """A question counts once it is raised, also if the answer to another then settles it."""
    seen: set[UUID] = set()
    # The month lies in the past, so each container's free time has run out. That is no question about a paper.
    while tasks := [each for each in office.questions() if each.kind != "free_time"]:
        for task in tasks:
            if task.id not in seen:
                seen.add(task.id)
                item, letter = _about(task, month)
                month.asked[letter].append(_described(task, item, letter.printed))
        item, letter = _about(tasks[0], month)
        reviewer.answer(office, tasks[0], item, letter)


def _about(task: Task, month: Month) -> tuple[WorkItem, Letter]:
    item = WorkItem.objects.get(id=task.item.origin_id or task.item_id)
    return item, month.letters[WorkItem.objects.filter(delivery=item.delivery_id).earliest("id").id]


def _described(task: Task, item: WorkItem, printed: Rendered) -> Asked:
    if task.kind != "field":
        return Asked(" ".join([task.kind, task.key]) if task.kind == "entity" else task.kind, {}, [])
    case = Case(item)
    doubts = {name: case.fields[name].reasons for name in case.flagged}
    return Asked(task.kind, doubts, list(reviewer.corrections(case, printed, case.flagged)))
