"""Turns a reading into a typed document, its run, its proposals, and the decisions that need nobody."""

from dataclasses import replace

from django.utils import timezone

from aradus.records.bulk import insert_rows
from aradus.tenancy.actors import POLICY
from pipeline.documents.models import Document
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.learning import adapting, templates
from pipeline.proposals import deciding
from pipeline.proposals.models import Decision, Proposal
from pipeline.proposals.standing import Standing
from pipeline.reading import publishing
from pipeline.reading.page import Page
from pipeline.reading.results import Reading
from pipeline.runs import autonomy, progress
from pipeline.runs.carrying import TYPE, Earlier
from pipeline.runs.case import Case
from pipeline.runs.models import Run
from pipeline.search import index

CARRIED_OVER = "Carried over from an earlier reading."
NEEDED = "This is needed for the record. Enter it."


def record(item: WorkItem, reading: Reading, pages: list[Page], earlier: Earlier) -> None:
    """`pages` are the document's own. The caller sees that the item advances."""
    file_run = item.run
    assert file_run is not None
    index.keep(item, pages)
    document = _document(item, _classify(file_run, reading, earlier), reading, pages)
    run = Run.objects.create(
        document=document,
        purpose=file_run.purpose,
        code_version=file_run.code_version,
        policy_snapshot=file_run.policy_snapshot,
    )
    progress.set_status(file_run, Run.Status.COMPLETED)
    inbox.update(
        item,
        document=document,
        run=run,
        status=WorkItem.Status.IN_PROGRESS,
        version=item.version + 1,
        first_page=document.first_page,
        last_page=document.last_page,
        page_count=item.page_count,
    )
    templates.note_fit(reading)
    _propose_fields(Case(item), adapting.adapt(reading), earlier)


def _classify(run: Run, reading: Reading, earlier: Earlier) -> Proposal:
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
    chosen = earlier.decided[TYPE].decision if TYPE in earlier.decided else None
    deciding.decide(Standing(proposal), proposal.proposed, (chosen or POLICY).signature).save()
    return proposal


def _document(item: WorkItem, classification: Proposal, reading: Reading, pages: list[Page]) -> Document:
    """Only another type or other pages make a new generation."""
    assert item.delivery is not None
    frames = [
        {"number": page.number, "width": page.width, "height": page.height, "turn": page.turn}
        | ({"sheet": page.sheet} if page.sheet else {})
        for page in pages
    ]
    before = item.document
    if (
        before
        and not before.superseded_at
        and (before.document_type, before.pages) == (reading.document_type, frames)
    ):
        before.layout = reading.layout
        before.save(update_fields=["layout"])
        return before
    if before:
        Document.objects.filter(id=before.id).update(superseded_at=timezone.now())
    return Document.objects.create(
        item=item,
        artifact=item.delivery.artifact,
        delivery=item.delivery,
        created_from=classification,
        generation=before.generation + 1 if before else 1,
        document_type=reading.document_type,
        layout=reading.layout,
        first_page=reading.pages[0],
        last_page=reading.pages[1],
        pages=frames,
    )


def _propose_fields(case: Case, reading: Reading, earlier: Earlier) -> None:
    schema_id = case.type.schema_id
    misfits = publishing.misfits(reading, case.item.schema_id)
    proposals: list[Proposal] = []
    decisions: list[Decision] = []
    for name, field in reading.fields.items():
        carried = earlier.applying(name, field, case.type.properties[name])
        field = field if carried else earlier.beside(name, field, case.type.properties[name])
        is_missing = field.value is None and name in case.type.required
        if doubts := misfits.get(name, []) + ([NEEDED] if is_missing else []):
            field = replace(field, flagged=True, reasons=field.reasons + doubts)
        passes = [field.first_pass, field] if field.first_pass else [field]
        proposals += (
            deciding.field_proposal(case.run, name, each, pass_no=number, schema_id=schema_id)
            for number, each in enumerate(passes, 1)
        )
        if carried:
            decisions.append(_carry(Standing(proposals[-1]), carried))
        elif not field.flagged:
            decisions.append(autonomy.decide(case, Standing(proposals[-1])))
    insert_rows(proposals)
    insert_rows(decisions)


def _carry(proposed: Standing, earlier: Standing) -> Decision:
    assert earlier.decision is not None
    by = earlier.decision.signature
    return deciding.decide(proposed, earlier.value, by, source_ref=earlier.source_ref, rationale=CARRIED_OVER)
