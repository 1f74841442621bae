"""What the answers to a question about a party do."""

from typing import Any

from django.db import transaction

from aradus.errors import Refused
from aradus.outbox.events import Payload
from identity import operations as identity
from identity import queries
from identity.models import Party
from identity.resolution import Mention
from pipeline.inbox.models import WorkItem
from pipeline.parties.settling import OWN, Slot
from pipeline.proposals import deciding
from pipeline.proposals.models import Proposal
from pipeline.runs import progress
from pipeline.tasks.kinds import Answer, TaskKind, requiring
from pipeline.tasks.models import Task


def _create(answer: Answer) -> dict[str, Any]:
    """Takes the name as it stands now, since the same form may have corrected it."""
    mention, own = _mention(answer), answer.task.key == OWN
    # Candidates that the person saw and passed over must not be taken for the new party.
    passed_over = not own and answer.task.payload["candidates"]
    create = identity.create_party if passed_over else identity.find_or_create_party
    party = create(actor=answer.actor, mention=mention, role="" if own else answer.task.key, is_own=own)
    creation = answer.case.propose(Proposal.Type.ENTITY_CREATE, answer.task.key, mention._asdict(), {})
    deciding.decide(creation, creation.proposal.proposed, answer.actor.signature, task=answer.task).save()
    return _settle(answer, party)


def _match(answer: Answer) -> dict[str, Any]:
    party = queries.by_id(answer.params.get("party"))
    if party is None:
        raise Refused("Give the id of a known party as `party`.", code="unknown_party")
    if answer.task.key != OWN:
        identity.give_role(actor=answer.actor, party=party, role=answer.task.key)
    elif not party.is_own:
        raise Refused(f"{party.name} is not one of our companies.", code="unknown_party")
    return _settle(answer, party)


def _mention(answer: Answer) -> Mention:
    return Slot(*answer.task.payload["fields"]).mention(answer.case)


def _settle(answer: Answer, party: Party | None = None) -> dict[str, Any]:
    party_id = str(party.id) if party else None
    standing = answer.case.standings[Proposal.Type.ENTITY_MATCH, answer.task.key]
    deciding.decide(standing, party_id, answer.actor.signature, task=answer.task).save()
    return {"party": party_id, "mention": list(_mention(answer))}


@transaction.atomic
def reconsider(payload: Payload) -> None:
    """A new or changed party may settle what other documents are asking."""
    party = Party.objects.get(id=payload["party"]) if payload else None  # An import names none.
    tasks = Task.objects.filter(kind=ENTITY.name, status=Task.Status.OPEN)
    if party and not party.is_own:
        tasks = tasks.filter(
            waits_on__overlap=[party.name_key, *(each.key for each in party.identifiers.all())]
        )
    for item in WorkItem.objects.filter(id__in=tasks.values("item")).only("id"):
        progress.look_again(item)


ENTITY = TaskKind(
    name="entity",
    payload_schema=requiring(
        role="string", fields="array", name="string", tax_id="string", candidates="array"
    ),
    actions={"create": _create, "match": _match, "not_ours": _settle},
    unlisted=("match",),
    panel="pipeline/_party_search.html",
)
