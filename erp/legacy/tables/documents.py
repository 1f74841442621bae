from collections.abc import Sequence
from pathlib import PureWindowsPath
from uuid import UUID

from django.utils import timezone

from aradus.imports import columns
from aradus.imports.columns import Column
from aradus.imports.kinds import bad_row
from aradus.records import audit
from aradus.records import operations as records
from aradus.records.models import BusinessObject
from erp.legacy.loading import Loader, Run, Source, id_of, origin
from intake import files
from intake import operations as intake
from intake.models import Artifact, Delivery
from pipeline.catalog import queries as catalog
from pipeline.documents.models import Document
from pipeline.inbox.models import WorkItem
from pipeline.linking.models import Pin
from pipeline.proposals.models import Proposal
from pipeline.reading import inputs
from pipeline.reading.schemas import INVOICE_TYPES
from pipeline.records.models import EvidenceBinding
from pipeline.runs import progress
from pipeline.runs.models import Run as Reading

LINKS = ("bill", "order", "shipment")


class Documents(Loader):
    """Kept as evidence and not read, so no value claims a place on a page and no model is asked."""

    name = "documents"
    columns = (
        id_of("document"),
        Column("file", "path,file name,file path", required=True, longest=1000),
        Column("type", "document type,kind"),
        *(Column(name, f"{name} id", columns.code) for name in LINKS),
    )

    def __init__(self, run: Run, sources: Sequence[Source]) -> None:
        super().__init__(run, sources)
        self.type_named = columns.one_of({name: name for name in catalog.today().types})

    def take(self, source: Source) -> UUID:
        values = source.values
        try:
            kind = self.type_named(values["type"] or "other")
        except ValueError as error:
            raise bad_row(f"type: {error}") from error
        subjects = [self._subject(name, values[name]) for name in LINKS if values[name]]
        content = self.run.read_file(values["file"])
        # Apart from the join, which PostgreSQL plans badly while these tables grow inside one transaction.
        artifact = Artifact.objects.filter(content_hash=files.content_hash(content)).first()
        same = WorkItem.objects.filter(delivery__artifact=artifact) if artifact else WorkItem.objects.none()
        if item := same.select_related("delivery").order_by("id").first():
            self.found.add(source.legacy_id)
        elif self.run.dry_run:  # Rows are taken back afterwards, but a stored file would stay.
            item = records.insert(WorkItem())
        else:
            item = self._keep(content, PureWindowsPath(values["file"]).name, kind)
        audit.record(self.actor, "legacy.imported", origin(source), about=item.id)
        if item.delivery and item.delivery.actor_id != self.actor.id:
            self.remarks[source.legacy_id] = "The file was here already. Check what it is linked to."
        elif kind in INVOICE_TYPES and not values["bill"]:
            self.remarks[source.legacy_id] = "It names no bill. If it is still to be paid, have it read."
        if item.delivery and item.delivery.actor_id == self.actor.id:
            self._bind(item, subjects)
        return item.id

    def _subject(self, name: str, legacy_id: str) -> BusinessObject:
        if not (record_id := self.run.record(f"{name}s", legacy_id)):
            raise bad_row(f"None of the {name}s has the id “{legacy_id}”.")
        return BusinessObject.objects.get(id=record_id)

    def _keep(self, content: bytes, name: str, kind: str) -> WorkItem:
        arrival = intake.Arrival(content, name, Delivery.Channel.LEGACY)
        delivery, _ = intake.deliver(actor=self.actor, arrival=arrival, mime=inputs.sniff(content))
        run = progress.open_file_run(
            delivery.artifact, Reading.Purpose.PIPELINE, status=Reading.Status.COMPLETED
        )
        done = {"status": WorkItem.Status.SUBMITTED, "archived_at": timezone.now()}
        item = records.insert(WorkItem(delivery=delivery, run=run, document_type=kind, **done))
        stated = Proposal.objects.create(
            run=run,
            proposal_type=Proposal.Type.CLASSIFICATION,
            subject="file",
            proposed=kind,
            produced_by={"migration": str(self.actor.id)},
        )
        item.document = Document.objects.create(
            item=item,
            artifact=delivery.artifact,
            delivery=delivery,
            created_from=stated,
            generation=1,
            document_type=kind,
            first_page=1,
            last_page=1,
            pages=[],
        )
        item.save(update_fields=["document"])
        return item

    def _bind(self, item: WorkItem, subjects: list[BusinessObject]) -> None:
        for subject in subjects:
            # The pin keeps the link if the file is read one day.
            Pin.objects.create(item=item, record=subject, is_linked=True, **self.actor.signature)
            EvidenceBinding.objects.get_or_create(
                document=item.document,
                business_object=subject,
                kind=EvidenceBinding.Kind.EVIDENCE,
                defaults={"object_type": subject.object_type, "is_primary": False},
            )
