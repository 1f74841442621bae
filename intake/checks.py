"""What must hold for stored files."""

from collections.abc import Iterator
from contextlib import suppress

from django.core.files.storage import default_storage

from aradus.upkeep.kinds import Invariant
from intake import erasing, files
from intake.models import Artifact

REMEDY = "Copy it from a backup's files/ folder, or upload the same file again."


def _missing() -> Iterator[str]:
    for rows in files.irreplaceable():
        for key in rows.values_list("storage_key", flat=True).iterator():
            # A purge may have taken the row and its file since the query began.
            if not default_storage.exists(key) and rows.filter(storage_key=key).exists():
                yield key


def _altered() -> Iterator[str]:
    for artifact in Artifact.objects.iterator():
        with suppress(FileNotFoundError):
            if files.content_hash(files.original(artifact)) != artifact.content_hash:
                yield artifact.storage_key


INVARIANTS = (
    Invariant("No file is missing", _missing, REMEDY),
    Invariant("No file was altered", _altered, REMEDY, is_slow=True),
    Invariant(
        "Files that belong to nothing, which `aradus drop_orphans` deletes", erasing.orphans, is_slow=True
    ),
)
