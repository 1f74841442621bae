"""Where a link stands, and what follows from that. It is judged afresh after a change on either side.

A side has changed if it differs from what it was when the two last agreed. Nothing here calls the ERP.
"""

from django.db import DataError, transaction

from aradus.errors import Refused
from erp import comparing, questions, sides
from erp.books import Document, Kind, State
from erp.models import Command, Link
from erp.pulling import bills, orders
from erp.sides.base import Side
from erp.sides.bills import BillSide

Status = Link.Status


def lock(link: Link) -> None:
    """Brings it up to date too, but keeps the company that it has loaded."""
    fresh = Link.objects.select_for_update(no_key=True).get(id=link.id)
    for field in Link._meta.concrete_fields:
        setattr(link, field.attname, getattr(fresh, field.attname))


@transaction.atomic
def meet(link: Link, remote: Document | None, *, sent: Document | None = None) -> Document | None:
    """Takes note of the ERP's side, which may have been read just after `sent` was written. See `review`."""
    lock(link)
    link.seen, link.remote_id = remote and remote.as_json(), remote.id if remote else link.remote_id
    if sent:
        link.ours, link.theirs, link.unconfirmed = sent.as_json(), link.seen, None
    link.save()
    return review(link)


@transaction.atomic
def review(link: Link) -> Document | None:
    """Gives what is to be written to the ERP, if anything, and leaves a command waiting for it."""
    lock(link)
    link.is_stale = False
    link.save(update_fields=["is_stale"])
    if link.status == Status.PARKED:
        return None
    try:
        with transaction.atomic():
            due = _judge(link)
            link.save()
    except (Refused, DataError) as refusal:  # One record's amount may be too large to store.
        lock(link)
        _drop_commands(link)
        fail(link, str(refusal))
        return None
    return due


def _judge(link: Link) -> Document | None:
    remote = link.remote if link.remote and link.remote.state != State.CANCELLED else None
    if link.kind == Kind.PURCHASE_ORDER and link.remote:
        orders.take_in(link, link.remote)
        link.note = ""
        return None
    if not link.record_id:
        if not remote:
            return _rest(link, Status.GONE)
        link.record_id, link.theirs = bills.take_in(link, remote).id, link.seen
    side = sides.of(link)
    if isinstance(side, BillSide) and side.record.head.actor_id == link.integration.actor.id:
        return _mirror(link, side, remote)
    _confirm(link, remote)
    if link.remote_id:
        side.follow(remote)
    return _compare(link, side, remote)


def _mirror(link: Link, side: BillSide, remote: Document | None) -> Document | None:
    """For as long as the bill says only what the ERP told us."""
    if not side.record.merged_into_id:
        if remote and link.theirs and comparing.is_edited(Document.from_json(link.theirs), remote):
            side.record, link.theirs = bills.take_in(link, remote, correcting=side.record), link.seen
            link.record_id = side.record.id
        side.follow(remote)
        bills.mirror(link, side.record, remote)
    return _rest(link, Status.IN_STEP if remote else Status.GONE)


def _confirm(link: Link, remote: Document | None) -> None:
    """Recognises a write of ours whose answer was lost."""
    if not (link.unconfirmed and remote):
        return
    has_arrived = comparing.has_arrived(Document.from_json(link.unconfirmed), remote)
    if not link.theirs or (has_arrived and comparing.is_edited(Document.from_json(link.theirs), remote)):
        link.ours, link.theirs = link.unconfirmed, link.seen if has_arrived else link.unconfirmed
        link.unconfirmed = None


def _compare(link: Link, side: Side, remote: Document | None) -> Document | None:
    erp, stop = link.integration, side.stop()
    if link.remote_id and not remote:
        return _rest(link, Status.GONE, "" if stop else f"It was deleted or cancelled in {erp}.", side)
    if stop and remote and remote.paid != remote.total:
        return _rest(
            link,
            Status.DIFFERS,
            f"It is {stop} here, but stands in {erp}. See that it is not paid there.",
            side,
        )
    if stop or not side.is_ready():
        return _rest(link, Status.IN_STEP if remote else Status.IDLE)
    if not remote:
        return _queue(link, side.document())
    gap = comparing.about_money(side.heading(), remote, str(erp))
    if remote.state == State.POSTED:
        note = gap and f"{gap} It is posted there, so Aradus leaves it alone. Adjust it in {erp}."
        return _rest(
            link,
            Status.DIFFERS if gap else Status.IN_STEP,
            note,
            side if erp.terms.on_posted == "ask" else None,
        )
    return _compare_drafts(link, side, remote, gap)


def _compare_drafts(link: Link, side: Side, remote: Document, gap: str) -> Document | None:
    mine = side.document()
    if link.ours is None and not gap:
        # It was keyed there as well. It stays as it is, and is only given its file.
        link.ours, link.theirs = mine.as_json(), link.seen
        _queue(link, mine)
    if link.ours == mine.as_json():
        if _was_left_half_done(link):
            _queue(link, mine)
        if link.status != Status.FAILED or not link.commands.filter(status=Command.Status.FAILED).exists():
            questions.tell(link, Status.DIFFERS if gap else Status.IN_STEP, gap, side)
        return None
    if (
        link.ours is not None
        and link.theirs
        and not comparing.is_edited(Document.from_json(link.theirs), remote)
    ):
        return _queue(link, mine)
    if not (gap or comparing.differing(mine, remote)):
        link.ours, link.theirs = mine.as_json(), link.seen
        return _rest(link, Status.IN_STEP)
    _drop_commands(link)
    questions.park(link, side, mine, remote)
    return None


def _was_left_half_done(link: Link) -> bool:
    """Its draft was written, but it was held back before its file or its posting followed."""
    last = link.commands.order_by("id").last()
    return bool(
        last and last.status == Command.Status.DROPPED and last.attempts and last.payload == link.ours
    )


def _queue(link: Link, document: Document) -> Document | None:
    """What has failed for good is not tried again until it changes, or a person asks."""
    payload = document.as_json()
    same = link.commands.filter(
        status__in=(Command.Status.WAITING, Command.Status.FAILED), payload=payload
    ).first()
    if same and same.status == Command.Status.FAILED:
        return None
    if not same:
        _drop_commands(link)
        link.commands.create(payload=payload)
    questions.tell(link, Status.WAITING)
    return document


def _rest(link: Link, status: Link.Status, note: str = "", side: Side | None = None) -> Document | None:
    """For when there is nothing to write."""
    _drop_commands(link)
    questions.tell(link, status, note, side)
    return None


def _drop_commands(link: Link) -> None:
    link.commands.filter(status__in=(Command.Status.WAITING, Command.Status.FAILED)).update(
        status=Command.Status.DROPPED
    )


def fail(link: Link, cause: str) -> None:
    """What could not be taken in, or sent in a dry run, is only listed."""
    is_asked = (
        link.record_id and not link.is_pulled and link.integration.mode != link.integration.Mode.DRY_RUN
    )
    questions.tell(link, Status.FAILED, cause, sides.of(link) if is_asked else None)
    link.save()
