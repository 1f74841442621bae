"""Labelled cases: decisions go out as cases for `aradus evaluate`, and gold cases come in to calibrate."""

import json
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.db import transaction

from intake import files
from pipeline.documents import pages
from pipeline.inbox.models import WorkItem
from pipeline.learning import teaching, templates
from pipeline.learning.models import Audit, GoldCase, Outcome
from pipeline.learning.tallies import Share
from pipeline.reading import reader, schemas
from pipeline.reading.evaluation import labels
from pipeline.reading.evaluation.matching import is_right
from pipeline.reading.inputs import formats, open_file
from pipeline.runs.case import Case

EXAMPLES = "examples"


def export(folder: Path) -> Counter[str]:
    """Counts the cases by the subfolder they went to. Only values that a person checked become labels."""
    written = Counter[str]()
    audits = {each.run_id: each.fields for each in Audit.objects.filter(done_at__isnull=False)}
    # Only a document that somebody looked at has a share in the tallies by field.
    outcomes = Outcome.objects.filter(
        counted__contains=[["field"]], item__isnull=False, item__deleted_at=None
    ).order_by("id")
    for item_id, is_example in outcomes.values_list("item", "is_example"):
        case = Case(WorkItem.objects.select_related("document__artifact", "run", "delivery").get(id=item_id))
        if case.is_read and not case.flagged:
            part = EXAMPLES if is_example else ""
            # A case that has become an example since the last export must leave the evaluation set.
            for stale in folder.glob(f"{item_id}.*"):
                stale.unlink()
            _write(folder / part, case, audits.get(case.run.id, []))
            written[part] += 1
    return written


def _write(folder: Path, case: Case, audited: list[str]) -> None:
    known = schemas.properties_for(case.type.name).keys() - {"document_type"}
    checked = {
        name: each.value
        for name, each in case.fields.items()
        if name in known and (each.by_person or name in audited)
    }
    artifact, name = case.document.artifact, str(case.item.id)
    suffix = Path(case.document.delivery.file_name).suffix.lower()
    content = files.readable(artifact)
    if case.item.is_part:
        content, suffix = pages.as_pdf(case.document), ".pdf"
    suffix = suffix if suffix[1:].isalnum() and len(suffix) < 6 and suffix != ".json" else ".bin"
    label: dict[str, Any] = {
        "file": name + suffix,
        "document_type": case.type.name,
        "source_type": _source_type(case),
        "layout": str(case.scope.counterparty_id or name),
        "labels": "decisions",
        "gold": {field: value for field, value in checked.items() if value is not None},
        "absent": [field for field, value in checked.items() if value is None],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / label["file"]).write_bytes(content)
    (folder / f"{name}.json").write_text(json.dumps(label, ensure_ascii=False, indent=1), "utf-8")


def _source_type(case: Case) -> str:
    if case.document.artifact.mime == formats.XML:
        return "xml"
    return "scan" if any(page.ocr for page in pages.words(case.document)) else "digital"


def calibrate(case: labels.Case, *, dry_run: bool) -> bool:
    """Reads a gold case as the organization would. False if it has been counted before."""
    content = case.path.read_bytes()
    content_hash = sha256(content).hexdigest()
    if GoldCase.objects.filter(content_hash=content_hash).exists():
        return False
    reading = reader.read_one(open_file(content), replace(teaching.own_hints(), recall=templates.recall))
    share = Share()
    for name in case.gold.keys() & reading.fields.keys():
        field = reading.fields[name]
        wrong = not is_right(name, field.value, case.gold[name])
        share.calibrate(reading.document_type, reading.layout, name, field, wrong=wrong)
        share.band(field.confidence, wrong=wrong)
    with transaction.atomic():
        _, new = GoldCase.objects.get_or_create(
            content_hash=content_hash, defaults={"counted": share.as_json()}
        )
        if new:
            share.save()
        transaction.set_rollback(dry_run)
    return new
