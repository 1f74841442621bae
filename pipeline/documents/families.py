from django.db.models import Max

from aradus import locks
from pipeline.documents.models import Document, Family, FamilyMember


def join(document: Document, chain_key: str, *, as_head: bool) -> None:
    locks.hold("family", document.document_type, chain_key)
    family, created = Family.objects.get_or_create(document_type=document.document_type, chain_key=chain_key)
    leave(document)
    last = 0 if created else family.members.aggregate(last=Max("revision_no"))["last"] or 0
    if as_head and last:
        family.members.filter(is_current=True).update(is_current=False)
    FamilyMember.objects.create(family=family, document=document, revision_no=last + 1, is_current=as_head)


def leave(document: Document) -> None:
    """Every generation of the document leaves, since they are all one paper."""
    FamilyMember.objects.filter(document__item=document.item_id).delete()
