"""What must hold afterwards. Each check gives its findings, and has a piece of damage that it must notice."""

import json
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models.functions import Now

from aradus.outbox import events
from aradus.outbox.models import Dispatch
from aradus.upkeep.kinds import ids
from erp.models import Command
from erp.questions import DUE
from intake import files
from intake.models import Artifact, Message
from pipeline.inbox.models import WorkItem
from pipeline.model_calls.models import ModelCall
from pipeline.runs.models import ACTIVE, Run
from tests.support.commands import failures


def every_file_is_there(tenant):
    stored = set()
    for artifact in Artifact.objects.all():
        with suppress(FileNotFoundError):
            stored.add(files.original(artifact))
    for sending in tenant.post.sendings:
        if not stored.issuperset([sending.content, *sending.files]):
            yield f"the {sending.kind} {sending.ids} is missing or altered"


def each_has_its_outcome(tenant):
    results, first = {each["extraction_id"]: each for each in tenant.all("/v1/extractions?limit=500")}, {}
    for sending in tenant.post.sendings:
        if len(sending.ids) != (len(sending.files) or 1):
            yield f"a {sending.kind} was acknowledged as {sending.ids}"
        if first.setdefault(sending.content, sending.ids) != sending.ids:
            yield f"the same bytes are both {first[sending.content]} and {sending.ids}"
        for each in sending.ids:
            if (outcome := _outcome(results.get(each))) != ("damaged" if sending.is_broken else "done"):
                yield f"the {sending.kind} {each} is {outcome}"


def _outcome(result):
    if result is None:
        return "unknown"
    return result.get("error_code") or (result["status"] if result["records"] else "not recorded")


def each_record_is_written_once(tenant):
    post, bills = tenant.post, tenant.all("/v1/bills?limit=500") + tenant.all("/v1/adjustments?limit=500")
    found = [(each["supplier"]["name"], each["number"], Decimal(each["total"])) for each in bills]
    yield from _differences("bill", found, _owed(tenant))
    for bill in bills:
        if bill["revision"] > len(post.totals.get((bill["supplier"]["name"], bill["number"]), ())):
            yield f"{bill['number']} is at revision {bill['revision']}, which was never sent"
    yield from _differences("order", [each["number"] for each in tenant.all("/v1/orders")], post.orders)
    shipments = [each["bl_number"] for each in tenant.all("/v1/shipments")]
    yield from _differences("shipment", shipments, post.shipments)


def each_bill_is_in_the_erp_once(tenant):
    books, state = tenant.books, "posted" if tenant.posts else "draft"
    with books.service.lock:
        documents, suppliers = [*books.documents(), *books.documents("credit_note")], books.suppliers()
    yield from _differences(
        "ERP entry",
        [(each.number, each.total, each.state) for each in documents],
        [(number, total, state) for _, number, total in _owed(tenant)],
    )
    for each in documents:
        if not each.files or None in each.files or len(set(each.files)) < len(each.files):
            yield f"{each.number} has files of {[len(file or '') for file in each.files]} bytes in the ERP"
    yield from _differences("ERP supplier", suppliers, set(suppliers))


def no_call_is_billed_twice(tenant):
    asked = [json.dumps([each["messages"], each["response_format"]]) for each in tenant.model.requests]
    yield from (f"one question was billed {times} times" for times in Counter(asked).values() if times > 1)
    if len(asked) > (known := ModelCall.objects.exclude(status="failed").count()):
        yield f"{len(asked)} calls were billed, and the ledger has {known}"


def nothing_is_stuck(tenant):
    jobs = Dispatch.objects.exclude(status="done").exclude(events.FOR_LATER)
    unfinished = {
        "run": Run.objects.filter(ACTIVE),
        "document": WorkItem.objects.filter(failure="", delivery__isnull=False).exclude(status="submitted"),
        "message": Message.objects.filter(unpacked_at=None),
        # The ERP's next turn is always on its way.
        "job": jobs.exclude(event__topic=DUE, status="pending", created_at__gt=Now() - timedelta(minutes=1)),
        "ERP command": Command.objects.filter(status="waiting"),
    }
    yield from (f"{name} {each} is unfinished" for name, rows in unfinished.items() for each in ids(rows))


def doctor_passes(tenant):
    return failures(tenant.office)


def _owed(tenant):
    return [(*key, totals[-1]) for key, totals in tenant.post.totals.items()]


def _differences(name, found, expected):
    yield from (f"{name} too many: {each}" for each in Counter(found) - Counter(expected))
    yield from (f"{name} missing: {each}" for each in Counter(expected) - Counter(found))


def _alter_a_file(tenant):
    default_storage.save(Artifact.objects.earliest("id").storage_key, ContentFile(b"Something else"))


def _fail_a_document(tenant):
    WorkItem.objects.filter(id=tenant.post.sendings[0].ids[0]).update(failure="Lost.")


def _record_a_bill_again(tenant):
    bill = tenant.all("/v1/bills")[0]
    again = {"counterparty": bill["supplier"]["id"], "number": f"{bill['number']}/2", "is_separate": True}
    same = {name: bill[name] for name in ("issued_on", "currency", "total")}
    tenant.call("POST", "/v1/bills", json=again | same).raise_for_status()


def _enter_a_bill_again(tenant):
    company = tenant.books.company
    company.put("purchaseInvoices", company.where("purchaseInvoices")[0], id="again")


def _ask_again(tenant):
    tenant.flaky["model"].faults.clear()  # One that no call has met would swallow this one.
    tenant.model.test_client().post("/v1/chat/completions", json=tenant.model.requests[0])


def _leave_a_run_open(tenant):
    Run.objects.filter(id=WorkItem.objects.earliest("id").run_id).update(status="running")


def _lose_a_file(tenant):
    default_storage.delete(Artifact.objects.latest("id").storage_key)


CHECKS = {
    doctor_passes: _lose_a_file,
    every_file_is_there: _alter_a_file,
    each_has_its_outcome: _fail_a_document,
    each_record_is_written_once: _record_a_bill_again,
    each_bill_is_in_the_erp_once: _enter_a_bill_again,
    no_call_is_billed_twice: _ask_again,
    nothing_is_stuck: _leave_a_run_open,
}


def findings(check, tenant):
    with tenant.office.entered():
        return list(check(tenant))


def notices_damage(check, tenant):
    before = findings(check, tenant)
    with tenant.office.entered():
        CHECKS[check](tenant)
    return len(findings(check, tenant)) > len(before)
