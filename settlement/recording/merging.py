"""Moving a merged party's bills, and merging two bills that turn out to be one."""

from django.db import transaction
from django.db.models import Max, Q

from aradus.errors import Refused
from aradus.outbox.events import Payload
from aradus.records import audit
from aradus.tenancy.actors import WORKER, Actor, Right
from identity.models import Party
from pipeline.records import operations as evidence
from pipeline.tasks import standalone
from pipeline.tasks.kinds import Answer, Choice, Question, TaskKind, requiring
from settlement import ledger, queries
from settlement.models import ApprovalLimit, Bill, Printing, Revision
from settlement.recording import comparison, heads, moving, questions
from settlement.rules import chain, materiality
from settlement.rules.chain import ChainKey

COLLIDED = "It has the number of another bill of the same supplier, since two suppliers were merged."


@transaction.atomic
def on_party_merged(payload: Payload) -> None:
    party = Party.objects.get(id=payload["party"])
    into = party.survivor
    theirs = Bill.objects.filter(Q(issuer=party) | Q(counterparty=party) | Q(entity=party), merged_into=None)
    ledger.lock_issuers(party.id, into.id, *theirs.values_list("issuer", flat=True).distinct())
    for printing in Printing.objects.filter(facts__buyer=str(party.id)):
        printing.facts["buyer"] = str(into.id)
        printing.save(update_fields=["facts"])
    moved = list(
        theirs.filter(Q(issuer=party) | Q(counterparty=party)).order_by("id").values_list("id", flat=True)
    )
    Bill.objects.filter(counterparty=party).update(counterparty=into)
    Bill.objects.filter(entity=party).update(entity=into)
    for bill in queries.bills().filter(issuer=party, merged_into=None).order_by("id"):
        _reissue(bill, into)
    for bill_id in moved:
        audit.record(WORKER, "bill.party_merged", f"moved it from {party} to {into}", about=bill_id)
        heads.settle(WORKER, queries.bills().get(id=bill_id))
    for side in ("entity", "counterparty"):
        for limit in ApprovalLimit.objects.filter(**{side: party}):
            same = {
                "user": limit.user,
                "currency": limit.currency,
                "entity": limit.entity,
                "counterparty": limit.counterparty,
            }
            ApprovalLimit.objects.get_or_create(**same | {side: into}, defaults={"amount": limit.amount})
            limit.delete()


def _reissue(bill: Bill, issuer: Party) -> None:
    key = ChainKey(bill.direction, issuer.id, bill.doc_class, bill.number_key)
    rivals = [
        each
        for each in queries.in_chain(key)
        if not chain.may_be_a_new_series(each.issued_on, bill.issued_on)
    ]
    bill.issuer, bill.series = issuer, moving.next_series(key)
    if rivals and not bill.head.is_withdrawn:
        # Either may have been paid already, so neither is offered until a person has looked.
        for each in (bill, rivals[0]):
            moving.hold(WORKER, each, COLLIDED)
        ledger.refresh(rivals[0])
        _ask(bill, rivals[0])
    ledger.refresh(bill)


def _ask(bill: Bill, other: Bill) -> None:
    shown = comparison.side_by_side(
        other.head, list(other.head.lines.all()), bill.head, list(bill.head.lines.all())
    )
    question = Question(
        COLLISION.name,
        f"After a merge of suppliers, {other} is recorded twice",
        [
            Choice("same", "They are one bill; merge them", proposed=True),
            Choice("separate", "They are two bills"),
        ],
        key=str(bill.id),
        payload={"bill": str(other.id), "other": str(bill.id), "comparison": shown},
        about=bill.id,
    )
    standalone.ask(question, counterparty_name=other.counterparty.name, number=other.number)


@transaction.atomic
def merge(*, actor: Actor, bill: Bill, other: Bill) -> Bill:
    """The other bill takes this one's versions, documents, payments and notes."""
    actor.require(Right.REVIEW)
    loser = ledger.lock(bill)
    kept = queries.bills().filter(issuer=loser.issuer_id, doc_class=loser.doc_class, merged_into=None)
    target = kept.exclude(id=loser.id).filter(id=other.id, direction=loser.direction).first()
    if target is None:
        raise Refused("Choose another bill of the same kind and supplier.", code="unrelated")
    versions = queries.versions(target)
    for revision, printings in queries.versions(loser).items():
        facts = queries.source_among(printings, revision).facts
        copied = (each for each, theirs in versions.items() if _agree(facts, theirs))
        if same := next(copied, None):
            moving.hand_over(revision, same, unchanged=True)
        else:
            number = target.revisions.aggregate(last=Max("revision_no"))["last"] + 1
            Revision.objects.filter(id=revision.id).update(bill=target, revision_no=number, is_current=False)
            evidence.rebind([each.item_id for each in printings if each.item_id], loser.id, target.id)
    if loser.stop == Bill.State.ON_HOLD and loser.stop_reason.startswith(questions.SUSPECTED):
        loser.stop = ""
    moving.absorb(actor, loser, target)
    if not target.is_pinned and (versions := queries.versions(target)):
        heads.crown(actor, target, heads.latest(versions), why="as the latest version")
    heads.settle(actor, target)
    return target


def _agree(facts: materiality.Facts, printings: list[Printing]) -> bool:
    theirs = [each.facts for each in printings if each.facts]
    return bool(facts and theirs) and all(materiality.is_copy(each, facts) for each in theirs)


def _release(answer: Answer) -> list[Bill]:
    bills = []
    for name in ("other", "bill"):
        bill = Bill.objects.get(id=answer.task.payload[name])
        while bill.merged_into:
            bill = bill.merged_into
        bill = ledger.lock(bill)
        if bill.stop_reason == COLLIDED:
            bill.stop = bill.stop_reason = ""
            audit.record(answer.actor, "bill.released", "released it", about=bill.id)
            ledger.refresh(bill)
        bills.append(bill)
    return bills


def _same(answer: Answer) -> None:
    bill, into = _release(answer)
    if bill != into:
        merge(actor=answer.actor, bill=bill, other=into)


def _separate(answer: Answer) -> None:
    _release(answer)


COLLISION = TaskKind(
    "collision",
    requiring(bill="string", other="string", comparison="object"),
    {"same": _same, "separate": _separate},
    panel=questions.PANEL,
)
