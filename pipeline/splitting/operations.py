"""Deciding a file's split: by policy when the reader is sure, else by a person, who may change it later."""

from dataclasses import replace

from django.db import transaction

from aradus.errors import Conflict, Refused
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy.actors import POLICY, Actor, Right
from pipeline.catalog import queries as catalog
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.model_calls import readers
from pipeline.proposals import deciding
from pipeline.proposals.models import Decision, Proposal
from pipeline.proposals.standing import Standing
from pipeline.reading import reader
from pipeline.reading.segmenting import Segment
from pipeline.records import operations as records
from pipeline.runs import progress
from pipeline.runs.case import Case
from pipeline.runs.models import Run
from pipeline.splitting import cutting, parts, queries
from pipeline.splitting.parts import Part
from pipeline.tasks import asking
from pipeline.tasks.kinds import Answer, Choice, Question, TaskKind, requiring


def propose(item: WorkItem, segments: list[Segment], turns: list[float], pass_no: int) -> None:
    """A pass that a person asked for always goes back to them."""
    assert item.run is not None
    found = [Part(each.first, each.last) for each in segments]
    features = {"segments": [each._asdict() for each in segments], "turns": turns}
    confidence = min(each.confidence for each in segments)
    standing = _proposal(item.run, found, pass_no=pass_no, features=features, confidence=confidence)
    if pass_no == 1 and not any(each.doubts for each in segments):
        deciding.decide(standing, standing.value, POLICY.signature).save()
        cutting.cut(POLICY, item, found)
        return
    question = _question(standing.proposal)
    asking.reconcile(item, [], [question])
    progress.set_status(item.run, Run.Status.WAITING_REVIEW)
    inbox.update(
        item, status=WorkItem.Status.AWAITING_REVIEW, flagged=1, questions=1, wanted=question.summary
    )


def _proposal(run: Run, found: list[Part], **columns: object) -> Standing:
    proposal = Proposal.objects.create(
        run=run,
        proposal_type=Proposal.Type.SEGMENT,
        subject=queries.SUBJECT,
        proposed=parts.write(found),
        produced_by={"reader": run.code_version},
        **columns,
    )
    return Standing(proposal)


def _question(proposal: Proposal) -> Question:
    segments = proposal.features["segments"]
    count = "one document" if len(segments) == 1 else f"{len(segments)} documents"
    choices = [Choice("confirm", f"It holds {count}", proposed=True), Choice("defer", "Decide later")]
    if proposal.pass_no < len(reader.splitters(readers.for_run(None, None))):
        choices.append(Choice("reject", "Look again more closely"))
    payload = {"documents": proposal.proposed, "segments": segments}
    summary = f"Check the split: {count} in {segments[-1]['last']} pages?"
    return Question(SPLIT.name, summary, choices, str(proposal.id), payload)


def _confirm(answer: Answer) -> None:
    _settle(answer, answer.task.payload["documents"])


def _correct(answer: Answer) -> None:
    _settle(answer, answer.params.get("documents", ""))


def _settle(answer: Answer, written: str) -> None:
    item = answer.case.item
    found = _parsed(written, answer.task.payload["segments"][-1]["last"])
    deciding.decide(
        queries.proposed(item), parts.write(found), answer.actor.signature, task=answer.task
    ).save()
    cutting.cut(answer.actor, item, found)


def _defer(answer: Answer) -> None:
    item = answer.case.item
    standing = queries.proposed(item)
    decision = deciding.defer(standing, answer.actor.signature, rationale="")
    decision.save()
    asking.reconcile(item, [], [replace(_question(standing.proposal), key=str(decision.id))])


def _reject(answer: Answer) -> None:
    item = answer.case.item
    assert item.run is not None
    standing = queries.proposed(item)
    Decision.objects.create(
        proposal=standing.proposal,
        verdict=Decision.Verdict.REJECT,
        supersedes=standing.decision,
        task=answer.task,
        **answer.actor.signature,
    )
    progress.set_status(item.run, Run.Status.RUNNING)
    inbox.update(item, status=WorkItem.Status.IN_PROGRESS, flagged=None, questions=0, wanted="")
    events.emit(
        progress.FILE_IS_SLOW, item=str(item.id), run=str(item.run.id), pass_no=standing.proposal.pass_no + 1
    )


@transaction.atomic
def resegment(
    *, actor: Actor, item: WorkItem, documents: str, seen: str | None = None, orphaning: bool = False
) -> None:
    """Cuts the file of `item` anew. `seen` is the split that the person was looking at."""
    actor.require(Right.REVIEW)
    if not queries.may_be_cut_again(item):
        raise Conflict(
            "Only a PDF or scan of several pages, once read, can be split again.", code="not_split"
        )
    # The first item is never dropped, so its lock keeps the file's list of items still.
    inbox.lock(queries.of_file(item)[0].id)
    items = [inbox.lock(each.id) for each in queries.of_file(item)]
    before = [cutting.part_of(each) for each in items]
    if sum(each.last - each.first + 1 for each in before) < item.page_count:
        raise Conflict("Part of this file has been purged, so it cannot be split again.", code="purged")
    if seen not in (None, parts.write(before)):
        raise Conflict("Someone else split this file meanwhile. Check it again.", code="stale")
    found = _parsed(documents, item.page_count)
    if orphans := [said for each in cutting.dropped(items, found) if (said := records.orphans(Case(each)))]:
        if not orphaning:
            raise Refused(" ".join([*orphans, "An admin must approve that."]), code="would_orphan")
        actor.require(Right.ADMINISTER)
    assert item.delivery is not None
    run = progress.open_file_run(item.delivery.artifact, Run.Purpose.REPROCESS, status=Run.Status.COMPLETED)
    deciding.decide(_proposal(run, before), parts.write(found), actor.signature).save()
    audit.record(actor, "item.split_again", f"split its file again, as {parts.write(found)}", about=item.id)
    cutting.cut_again(actor, items, found)


def _parsed(written: str, page_count: int) -> list[Part]:
    return parts.parse(written, page_count, catalog.today().labels)


SPLIT = TaskKind(
    "split",
    requiring(documents="string", segments="array"),
    {"confirm": _confirm, "correct": _correct, "defer": _defer, "reject": _reject},
    unlisted=("correct",),
)
