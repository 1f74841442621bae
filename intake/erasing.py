"""Removes bytes from storage. Rows go first, so that a crash can leave a file too many but never one too few."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from aradus import locks
from aradus.tenancy.context import current_organization_id
from intake import files
from intake.models import Artifact, Discard, Rendition

UNDER_WAY = timedelta(days=1)
"""Bytes are written before their row, so a younger file may still get one."""


def erase() -> bool:
    """False if a backup is running, which may need them. They then go on the next day's round."""
    for discard in Discard.objects.iterator():
        with transaction.atomic():
            if not locks.share_if_free(files.BACKING_UP):
                return False
            locks.hold(files.PURGING)
            # The same bytes may have arrived again. A key ends in their hash, and a rendition's kind.
            again = Artifact.objects.filter(content_hash=discard.key.rpartition("/")[2][:64])
            if not again.filter(Q(storage_key=discard.key) | Q(renditions__storage_key=discard.key)).exists():
                default_storage.delete(discard.key)
            discard.delete()
    return True


def orphans() -> Iterator[str]:
    """Files that no row names: from an upload that was refused or cut off, or a database that was put back."""
    for model, name in ((Artifact, "originals"), (Rendition, "renditions")):
        known = set(model.objects.values_list("storage_key", flat=True).iterator())
        for key in _keys(f"{current_organization_id()}/{name}"):
            with suppress(FileNotFoundError):
                if key not in known and default_storage.get_modified_time(key) < timezone.now() - UNDER_WAY:
                    yield key


def _keys(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in names)
        for each in folders:
            yield from _keys(f"{folder}/{each}")


def remakeable() -> QuerySet[Rendition]:
    """A reading copy took a password or a second file to make."""
    return Rendition.objects.exclude(kind=Rendition.Kind.READING_COPY)


def drop(renditions: QuerySet[Rendition]) -> None:
    """Each is made again when it is next wanted, even if its row is still there."""
    for rendition in renditions.iterator():
        default_storage.delete(rendition.storage_key)
        rendition.delete()
