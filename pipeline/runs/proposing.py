"""Turns a reading into a typed document, its run, its proposals, and the decisions that need nobody."""

from dataclasses import replace

from django.utils import timezone

from aradus.records.bulk import insert_rows
from aradus.tenancy.actors import POLICY
from pipeline.documents.models import Document
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.learning import adapting, templates
from pipeline.proposals import deciding, standing
from pipeline.proposals.models import Decision, Proposal
from pipeline.proposals.standing import Standing
from pipeline.reading import publishing
from pipeline.reading.page import Page
from pipeline.reading.results import FieldReading, Reading
from pipeline.runs import autonomy, progress
from pipeline.runs.case import Case
from pipeline.runs.models import Run
from pipeline.search import index

CARRIED_OVER = "Carried over from an earlier reading."


def human_decisions(item: WorkItem) -> dict[str, Standing]:
    """The fields that people decided on the item's last reading."""
    if item.document is None:
        return {}
    run = item.document.runs.latest("id")
    return {
        name: each
        for name, each in standing.fields(standing.of_runs([run.id])[run.id]).items()
        if each.by_person
    }


def record(item: WorkItem, reading: Reading, pages: list[Page], earlier: dict[str, Standing]) -> None:
    file_run = item.run
    assert file_run is not None
    index.keep(item, pages)
    document = _create_document(item, _classify(file_run, reading, earlier), reading, pages)
    run = Run.objects.create(
        document=document,
        purpose=file_run.purpose,
        code_version=file_run.code_version,
        policy_snapshot=file_run.policy_snapshot,
    )
    progress.set_status(file_run, Run.Status.COMPLETED)
    inbox.update(
        item, document=document, run=run, status=WorkItem.Status.IN_PROGRESS, version=item.version + 1
    )
    templates.note_fit(reading)
    _propose_fields(Case(item), adapting.adapt(reading), earlier)
    progress.look_again(item)


def _classify(run: Run, reading: Reading, earlier: dict[str, Standing]) -> Proposal:
    """A doubtful type is taken for now, and asked about as a field, so that one screen settles everything."""
    template = {"template": reading.template_version} if reading.layout else {}
    proposal = Proposal.objects.create(
        run=run,
        proposal_type=Proposal.Type.CLASSIFICATION,
        subject="{}-{}".format(*reading.pages),
        proposed=reading.document_type,
        confidence=reading.fields["document_type"].confidence,
        produced_by={"reader": run.code_version} | template,
    )
    chosen = earlier["document_type"].decision if "document_type" in earlier else None
    deciding.decide(Standing(proposal), proposal.proposed, (chosen or POLICY).signature).save()
    return proposal


def _create_document(
    item: WorkItem, classification: Proposal, reading: Reading, pages: list[Page]
) -> Document:
    assert item.delivery is not None
    if item.document:
        Document.objects.filter(id=item.document.id).update(superseded_at=timezone.now())
    first, last = reading.pages
    return Document.objects.create(
        item=item,
        artifact=item.delivery.artifact,
        delivery=item.delivery,
        created_from=classification,
        generation=item.document.generation + 1 if item.document else 1,
        document_type=reading.document_type,
        layout=reading.layout,
        first_page=first,
        last_page=last,
        pages=[
            {"number": page.number, "width": page.width, "height": page.height, "turn": page.turn}
            for page in pages[first - 1 : last]
        ],
    )


def _propose_fields(case: Case, reading: Reading, earlier: dict[str, Standing]) -> None:
    schema_id = case.type.schema_id
    misfits = publishing.misfits(reading, case.item.schema_id)
    proposals: list[Proposal] = []
    decisions: list[Decision] = []
    for name, field in reading.fields.items():
        if doubts := misfits.get(name, []) + _doubts(case, name, field):
            field = replace(field, flagged=True, reasons=field.reasons + doubts)
        passes = [field.first_pass, field] if field.first_pass else [field]
        proposals += (
            deciding.field_proposal(case.run, name, each, pass_no=number, schema_id=schema_id)
            for number, each in enumerate(passes, 1)
        )
        if decision := _decision(case, Standing(proposals[-1]), field, earlier.get(name)):
            decisions.append(decision)
    insert_rows(proposals)
    insert_rows(decisions)


def _doubts(case: Case, name: str, field: FieldReading) -> list[str]:
    """Reasons to ask that are not the reader's."""
    if field.value is None and name in case.type.required:
        return ["This is needed for the record. Enter it."]
    return []


def _decision(
    case: Case, proposed: Standing, field: FieldReading, earlier: Standing | None
) -> Decision | None:
    if earlier and earlier.decision and (earlier.corrected or earlier.value == field.value):
        by = earlier.decision.signature
        return deciding.decide(
            proposed, earlier.value, by, source_ref=earlier.source_ref, rationale=CARRIED_OVER
        )
    if field.flagged or earlier:
        return None
    return autonomy.decide(case, proposed)
