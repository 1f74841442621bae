"""Reading and writing stored bytes. A key starts with the organization, so tenants share no file."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from aradus import locks
from aradus.errors import StorageDown
from aradus.tenancy.context import current_organization_id
from aradus.tenancy.tables import TenantModel
from intake.models import Artifact, Rendition

PURGING, BACKING_UP = "purging", "backing up"
"""The names of two locks."""


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@transaction.atomic(savepoint=False)
def store(content: bytes, mime: str) -> Artifact:
    """The bytes are safe before the row exists. Writing known bytes again mends a lost or damaged file."""
    locks.share(PURGING)  # Or a purge of the same bytes could erase them just after they were written.
    digest = content_hash(content)
    key = f"{current_organization_id()}/originals/{digest[:2]}/{digest}"
    _write(key, content)
    values = {"byte_size": len(content), "mime": mime, "storage_key": key}
    return Artifact.objects.get_or_create(content_hash=digest, defaults=values)[0]


def original(artifact: Artifact) -> bytes:
    return _read(artifact.storage_key)


def readable(artifact: Artifact) -> bytes:
    return find(artifact, Rendition.Kind.READING_COPY) or original(artifact)


def find(artifact: Artifact, kind: Rendition.Kind, locator: str = "") -> bytes | None:
    row = artifact.renditions.filter(kind=kind, locator=locator).first()
    try:
        return _read(row.storage_key) if row else None
    except FileNotFoundError:
        return None


def keep(artifact: Artifact, kind: Rendition.Kind, content: bytes, locator: str = "") -> bytes:
    digest = artifact.content_hash
    key = f"{artifact.organization_id}/renditions/{digest[:2]}/{digest}.{kind}{locator}"
    _write(key, content)
    row = Rendition(artifact=artifact, kind=kind, locator=locator, storage_key=key)
    try:
        Rendition.objects.bulk_create([row], ignore_conflicts=True)
    except IntegrityError:
        default_storage.delete(key)  # Its file has been purged meanwhile.
        raise
    return content


def rendition(
    artifact: Artifact, kind: Rendition.Kind, make: Callable[[], bytes], locator: str = ""
) -> bytes:
    return find(artifact, kind, locator) or keep(artifact, kind, make(), locator)


def irreplaceable() -> list[QuerySet[Any]]:
    """The rows, in any app, whose `storage_key` names a file that could not be made again."""
    storing: list[Any] = [
        each for each in apps.get_models() if issubclass(each, TenantModel) and hasattr(each, "storage_key")
    ]
    return [
        each.objects.filter(kind=Rendition.Kind.READING_COPY) if each is Rendition else each.objects.all()
        for each in storing
    ]


def _read(key: str) -> bytes:
    with _outages(), default_storage.open(key) as file:
        return file.read()


def _write(key: str, content: bytes) -> None:
    with _outages():
        default_storage.save(key, ContentFile(content))


@contextmanager
def _outages() -> Iterator[None]:
    """A disk and S3 each fail with errors of their own."""
    try:
        yield
    except FileNotFoundError:
        raise
    except Exception as error:
        raise StorageDown(f"{type(error).__name__}: {error}") from error
