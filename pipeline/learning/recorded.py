"""What follows for learning when a document has been recorded."""

from aradus.outbox import events
from pipeline.learning import outcomes, sampling, teaching
from pipeline.runs.case import Case


def learn_from(case: Case) -> None:
    outcome = outcomes.of(case)
    if any(each.by_person for each in case.fields.values()):
        events.emit(teaching.REVIEWED, item=str(case.item.id))
    if outcome.touchless is None:
        sampling.sample(case)
    outcomes.count(case, outcome)
