"""With receipt times and answers fixed, the order of processing does not change the outcome."""

import os
import random

import pytest

from aradus.outbox import events
from aradus.outbox.models import Dispatch
from aradus.policies import operations as policies
from pipeline.reading.synthetic import Line
from pipeline.tasks import operations as tasks
from settlement import queries
from settlement.models import Bill
from tests.support.bills import the_invoice
from tests.support.office import Office, pdf

ORDERS = int(os.environ.get("BILL_ORDERS", 2))
CREDIT = {"document_type": "credit_note", "number": "CN-7", "original_number": "INV-1001"}
CREDIT["lines"] = [Line("Pallet wrap, clear", 4, "12.50")]
# In the order of receipt. Only that orders the first two versions, and the first one's copy comes last.
UNMARKED = [{}, {"discount": 10}, CREDIT, {**CREDIT, "stamp": "COPY"}, {"stamp": "PAID", "prepaid": "552"}]
MARKED = [
    {"discount": 30, "revision_marker": "Revision 3"},
    {"discount": 20, "revision_marker": "Revision 2"},
]
MARKED += [{}, CREDIT]
RESPELLED = [{}, CREDIT, {"number": "INV-001001"}]


def proposed(task):
    return "accept"


def the_highest_total(task):
    if task.kind != "version":
        return "accept"
    _, old, new = next(each for each in task.payload["comparison"]["values"] if each[0] == "Total")
    return "revise" if new > old else "keep"


def process(office, item, answer):
    """Works on one item until it is recorded, and leaves the others queued."""
    while True:
        if queued := [each for each in office.queued() if each.event.payload.get("item") == str(item.id)]:
            office.run(queued[0])
        elif asked := office.questions(item):
            tasks.resolve(actor=office.admin, task=asked[0], action=answer(asked[0]), params={})
        else:
            return


@pytest.mark.parametrize("seed", range(ORDERS))
@pytest.mark.parametrize(
    ("papers", "answer", "total"),
    [
        (UNMARKED, proposed, 540),
        (UNMARKED, the_highest_total, 552),
        (UNMARKED, None, 540),
        (MARKED, proposed, 516),
        (RESPELLED, proposed, 552),
    ],
    ids=["accepting", "overruling the ladder", "by policy", "marked versions", "a near-duplicate"],
)
def test_any_order_with_redeliveries_ends_in_the_same_version_and_balance(
    database, papers, answer, total, seed
):
    office, chance = Office(), random.Random(seed)
    with office.entered():
        office.know_the_usual_parties()
        if answer is None:
            policies.set_rule(
                actor=office.admin, policy_type="versioning", definition={"ask_about_revisions": False}
            )
        items = [office.receive(pdf(**each)) for each in papers]
        for item in chance.sample(items, len(items)) if seed else reversed(items):
            process(office, item, answer or proposed)
            again = chance.choice(list(Dispatch.objects.filter(status="done").order_by("id")))
            events.subscribers[again.subscriber].handle(again.event.payload)
        office.work()
        assert not office.questions()
        assert (the_invoice().total, the_invoice().balance) == (total, total - 60)
        assert (queries.standing_bills().count(), Bill.objects.count()) == (1, 2)
