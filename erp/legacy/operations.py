"""Running a migration, and deciding its exceptions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from aradus import locks
from aradus.digests import digest
from aradus.errors import Conflict, Refused
from aradus.imports.bulk import Writes
from aradus.imports.columns import Column, tidy
from aradus.imports.kinds import bad_row
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy.actors import Actor, ActorType, Right
from aradus.tenancy.models import Organization
from erp.legacy import queries
from erp.legacy.folder import NO_ID, Folder
from erp.legacy.loading import Loader, Run, Source, Values
from erp.legacy.models import LegacyRow, Migration
from erp.legacy.tables import LOADERS
from intake.operations import printable
from pipeline.runs import receiving

Status = LegacyRow.Status
OUTCOMES = ("imported", "unchanged", "to decide")
CHANGED = "The older system has changed it since it was imported. Bring its record up to date by hand."
AS_TYPED = {"number": ".", "date": ""}


@contextmanager
def alone() -> Iterator[None]:
    """Nothing that is written inside is news, so no webhook, model or ERP hears of it."""
    with locks.attempt("migration") as is_ours, events.muted():
        if not is_ours:
            raise Conflict("The migration is running. Try again when it has ended.", code="busy")
        yield


def migrate(*, actor: Actor, organization: Organization, folder: Folder, dry_run: bool = False) -> list[str]:
    """Commits as it goes, so one that is cut off goes on when run again. For a dry run, the caller takes it back."""
    actor.require(Right.ADMINISTER)
    if not (organization.paused_at or dry_run):
        fault = f"Start maintenance first: `aradus maintenance on {organization.slug}`."
        raise Conflict(fault, code="not_paused")
    # Everything is read first, so that a table which cannot be read stops it with nothing written.
    tables, controls = {each: folder.sources(each) for each in LOADERS.values()}, folder.controls()
    with alone():
        migration, _ = Migration.objects.update_or_create(
            paused_at=organization.paused_at or timezone.now(),
            defaults={"controls": controls} if controls else {},
        )
        audit.record(actor, "legacy.started", f"started a migration from {folder.path}")
        run = Run(_importer(actor, migration), folder.read_file, dry_run=dry_run)
        said = [_load(run, loader, sources) for loader, sources in tables.items() if sources]
        audit.record(actor, "legacy.finished", f"migrated from {folder.path}. {' '.join(said)}")
    return said


def _importer(actor: Actor, migration: Migration) -> Actor:
    return Actor(ActorType.IMPORT, f"{actor.name}'s migration", actor.role, migration.id)


def _load(run: Run, loader: type[Loader], sources: list[Source]) -> str:
    counts = Counter[str]()
    # Such a row is known only by its place, so its exception must not outlive the mending of its file.
    queries.exceptions().filter(table=loader.name, record=None, legacy_id__startswith=NO_ID).delete()
    for start in range(0, len(sources), loader.at_once):
        counts.update(_load_some(run, loader, sources[start : start + loader.at_once]))
    return f"{loader.name.capitalize()}: {', '.join(f'{counts[each]:,} {each}' for each in OUTCOMES)}."


@transaction.atomic
def _load_some(run: Run, loader: type[Loader], sources: list[Source]) -> list[str]:
    rows = LegacyRow.objects.filter(table=loader.name, legacy_id__in=[each.legacy_id for each in sources])
    known = {each.legacy_id: each for each in rows.defer("cells")}
    digests, outcomes, wanted = {each.legacy_id: digest(each.cells) for each in sources}, [], []
    for source in sources:
        row = known.get(source.legacy_id)
        is_same = row is not None and row.digest == digests[source.legacy_id]
        if row and row.record_id and not is_same:
            changed = _described(loader, source) | {"digest": digests[source.legacy_id], "decision": ""}
            rows.filter(id=row.id).update(**changed, status=Status.OPEN, cause=CHANGED, cells=source.cells)
            outcomes.append("to decide")
        elif row and is_same and (row.record_id or row.status == Status.LEFT_OUT):
            outcomes.append("unchanged")
        else:
            wanted.append(source)
    rows.filter(id__in=[known[each.legacy_id].id for each in wanted if each.legacy_id in known]).delete()
    writes = Writes(run.actor, LegacyRow)
    for source, taken in zip(wanted, _take(run, loader, wanted), strict=True):
        names = {"table": loader.name, "legacy_id": source.legacy_id, "digest": digests[source.legacy_id]}
        writes.add(LegacyRow, **names, **taken)
        outcomes.append("imported" if taken["status"] == Status.IMPORTED else "to decide")
    writes.save()
    return outcomes


def _take(run: Run, table: type[Loader], sources: list[Source]) -> list[Values]:
    """Imports them, and gives the columns of each one's `LegacyRow`."""
    good = [each for each in sources if not each.fault]
    loader, records = table(run, good), dict[str, UUID]()
    for source in good:
        try:
            records[source.legacy_id] = loader.take(source)
        except Refused as refusal:
            source.fault = str(refusal)
    loader.save()
    return [
        _described(table, each)
        | {
            "migration_id": run.actor.id,
            "record_id": records.get(each.legacy_id),
            "is_new": each.legacy_id in records and each.legacy_id not in loader.found,
            "cause": (cause := each.fault.strip() or loader.remarks.get(each.legacy_id, "")),
            "status": Status.OPEN if cause else Status.IMPORTED,
            "cells": each.cells if cause else [],
        }
        for each in sources
    ]


def _described(loader: type[Loader], source: Source) -> Values:
    return {"place": source.place, **loader.figures(source)._asdict()}


def mend(*, actor: Actor, row: LegacyRow, cells: list[dict[str, str]], file: bytes | None = None) -> None:
    """Imports an exception as a person has corrected it. The folder's row stays known, so a re-run leaves it."""
    actor.require(Right.REVIEW)

    def read_file(name: str) -> bytes:
        if file is None:
            raise bad_row("Choose the file, or have the migration run again once its folder is right.")
        receiving.check_size(len(file))
        return file

    with alone(), transaction.atomic():
        row, loader = LegacyRow.objects.get(id=row.id), LOADERS[row.table]
        if row.record_id:
            raise Conflict("This row has been imported already.", code="imported")
        lines = [_read(loader.line_columns, each) for each in cells[1:] if any(each.values())]
        source = Source(row.legacy_id, row.place, _read(loader.columns, cells[0]), lines)
        (taken,) = _take(Run(_importer(actor, Migration.objects.latest("id")), read_file), loader, [source])
        if not taken["record_id"]:
            raise bad_row(taken["cause"])
        LegacyRow.objects.filter(id=row.id).update(**taken, decision=f"{actor.name} mended it.")
        sentence = f"mended and imported {row.legacy_id} of the old {row.table}"
        audit.record(actor, "legacy.mended", sentence, before=row.cells, after=source.cells)


def _read(columns: Sequence[Column], cells: dict[str, str]) -> Values:
    values = {}
    for column in columns[1:]:
        try:
            values[column.name] = column.read(tidy(cells.get(column.name, "")), AS_TYPED)
        except ValueError as error:
            raise bad_row(f"{column.name.replace('_', ' ').capitalize()}: {error}") from error
    return values


def close(*, actor: Actor, row: LegacyRow, reason: str) -> None:
    """Leaves a row out or, if it has its record, says that what was remarked has been seen to."""
    actor.require(Right.REVIEW)
    if not (reason := printable(reason)):
        raise Refused("Give a reason.", code="invalid")
    with alone(), transaction.atomic():
        if not (current := queries.exceptions().filter(id=row.id).first()):
            raise Conflict("This has been decided already.", code="decided")
        status, verb = (Status.IMPORTED, "checked") if current.record_id else (Status.LEFT_OUT, "left out")
        LegacyRow.objects.filter(id=row.id).update(status=status, decision=f"{actor.name}: {reason}")
        audit.record(actor, "legacy.decided", f"{verb} {row.legacy_id} of the old {row.table}: {reason}")
