"""The versions of one business document. A type's effect names its family; any other goes by issuer and number."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Any

import pymupdf
from django.db.models import Max

from aradus import locks
from identity import spelling
from intake import files
from pipeline.documents import ordering, pages
from pipeline.documents.models import Document, Family, FamilyMember
from pipeline.documents.types import Headline
from pipeline.inbox.models import WorkItem
from pipeline.proposals import standing
from pipeline.reading.values.folding import squeeze

PDF_TIME = re.compile(r"(\d{14})(?:([+-]\d\d)'?(\d\d)?)?")
SCAN_PIXELS = 700_000


def join(document: Document, chain_key: str, *, as_head: bool) -> Family:
    locks.hold("family", document.document_type, chain_key)
    family, created = Family.objects.get_or_create(document_type=document.document_type, chain_key=chain_key)
    leave(document)
    last = 0 if created else family.members.aggregate(last=Max("revision_no"))["last"] or 0
    if as_head and last:
        family.members.filter(is_current=True).update(is_current=False)
    FamilyMember.objects.create(family=family, document=document, revision_no=last + 1, is_current=as_head)
    return family


def join_by_number(document: Document, headline: Headline, values: dict[str, Any]) -> None:
    """For a type that writes no record. Nothing hangs on its head, so the ladder decides with nobody asked."""
    left = [each.family for each in FamilyMember.objects.filter(document__item=document.item_id)]
    issuer = spelling.name_key(values.get(headline.counterparty_name) or "")
    number = squeeze(values.get(headline.number) or "")
    if issuer and number:
        left.append(join(document, f"{issuer}:{number}", as_head=False))
    else:
        leave(document)
    for family in set(left):
        _elect(family)


def leave(document: Document) -> None:
    """Every generation of the document leaves, since they are all one paper."""
    FamilyMember.objects.filter(document__item=document.item_id).delete()


def make_head(document: Document) -> None:
    if member := FamilyMember.objects.filter(document__item=document.item_id, is_current=False).first():
        member.family.members.filter(is_current=True).update(is_current=False)
        FamilyMember.objects.filter(id=member.id).update(is_current=True)


def versions_of(item: WorkItem) -> dict[str, Any]:
    """The context of a document's panel of versions."""
    family = FamilyMember.objects.filter(document__item=item).values("family")
    members = FamilyMember.objects.filter(family__in=family).select_related("document__delivery")
    return {"item": item, "members": list(members.order_by("-revision_no"))}


def generated_at(document: Document) -> datetime | None:
    """When the issuer's program made the file. A scan or a bundle only says when it was scanned or joined."""
    if document.artifact.mime != "application/pdf" or document.item.is_part or not document.pages:
        return None
    content = files.original(document.artifact)
    with pages.MUPDF, pymupdf.open(stream=content) as file:
        stated = PDF_TIME.search((file.metadata or {}).get("creationDate") or "")
        if file.needs_pass or not stated:
            return None
        if any(each[2] * each[3] > SCAN_PIXELS for each in file.get_page_images(document.first_page - 1)):
            return None
    try:
        moment = datetime.strptime(f"{stated[1]}{stated[2] or '+00'}{stated[3] or '00'}", "%Y%m%d%H%M%S%z")
        return moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _elect(family: Family) -> None:
    locks.hold("family", family.document_type, family.chain_key)
    documents = [
        each.document for each in family.members.select_related("document__item").order_by("revision_no")
    ]
    rungs = {each: _marks(each) for each in documents} if len(documents) > 1 else {}
    if documents:
        make_head(ordering.winner(rungs) or documents[-1])


def _marks(document: Document) -> ordering.Marks:
    run = document.runs.latest("id")
    values = standing.values(standing.of_run(run.id))
    return marks(document, values)


def marks(document: Document, values: Mapping[str, Any]) -> ordering.Marks:
    marker, revised_on = ordering.read_marker(values.get("revision_marker") or "")
    issued_on = date.fromisoformat(values["issue_date"]) if values.get("issue_date") else None
    return ordering.Marks(
        False, marker, revised_on, generated_at(document), issued_on, document.item.created_at
    )
