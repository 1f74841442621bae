"""What the answers to a question about a party do."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from aradus.errors import Refused
from aradus.outbox.events import Payload
from aradus.tenancy.actors import Actor
from identity import aliases, operations, queries, ranking, spelling
from identity.models import Alias, Kind, Party
from identity.resolution import Mention
from pipeline.inbox.models import WorkItem
from pipeline.parties import settling
from pipeline.parties.settling import OWN, Slot
from pipeline.proposals import deciding
from pipeline.proposals.models import Proposal
from pipeline.runs import progress
from pipeline.tasks.kinds import Answer, TaskKind, requiring
from pipeline.tasks.models import Task


def _create(answer: Answer) -> dict[str, Any]:
    """Takes the name as it stands now, since the same form may have corrected it."""
    task = answer.task
    if task.key == OWN and not task.payload["candidates"] and operations.has_other_company(_mention(answer)):
        # It was asked while we had no company. It settles nothing now, so the next pass asks what is left.
        return {"party": None, "mention": None}
    return _settle(answer, settling.create(answer.actor, answer.case, task.key, _mention(answer), task))


def _match(answer: Answer) -> dict[str, Any]:
    party, own = queries.by_id(answer.params.get("party")), answer.task.key == OWN
    if party is None:
        raise Refused("Give the id of a known party as `party`.", code="unknown_party")
    if own and not party.is_own:
        raise Refused(f"{party.name} is not one of our companies.", code="unknown_party")
    if not own:
        ours = answer.case.standings.get((Proposal.Type.ENTITY_MATCH, OWN))
        if ours and ours.settled and ours.value == str(party.id):
            raise Refused(f"{party.name} cannot be on both sides of a document.", code="own_company")
        operations.give_role(actor=answer.actor, party=party, role=answer.task.key)
    if answer.params.get("remember") == "no":
        return _settle(answer, party)
    lesson = _teach_our_name(answer, party) if own else _teach(answer.actor, _mention(answer), party)
    return _settle(answer, party, lesson)


def _teach(actor: Actor, mention: Mention, party: Party) -> Alias | None:
    """Learns only what would be true of the next document too."""
    holders = queries.tax_id_holders(mention.tax_id)
    namesakes = list(queries.parties().filter(name_key=spelling.name_key(mention.name)))
    named = namesakes or [each for each in holders if not each.is_own]
    is_tie = len(holders) > 1 and party in holders
    if is_tie or (party not in named and any(each.is_own or each.is_intermediary for each in named)):
        return None
    lesson = None if party in namesakes else _alias(actor, mention, party)
    if spelling.tax_id(mention.tax_id) and not holders and not (lesson and lesson.is_contested):
        operations.edit_party(actor=actor, party=party, tax_ids=[*party.tax_ids, mention.tax_id])
    return lesson


def _teach_our_name(answer: Answer, party: Party) -> Alias | None:
    """Only a misspelling is learned, and only for that supplier. A bill to a stranger stays a question."""
    mention, supplier = _mention(answer), answer.case.scope.counterparty_id
    misspelt = spelling.name_key(mention.name) != party.name_key
    if supplier and misspelt and ranking.similarity(mention.name, party.name) >= ranking.LIKELY:
        return _alias(answer.actor, mention, party, queries.survivor(supplier))
    return None


def _alias(actor: Actor, mention: Mention, party: Party, counterparty: Party | None = None) -> Alias | None:
    if not spelling.name_key(mention.name):
        return None
    source = Alias.Source.CORRECTION
    alias = aliases.draft(actor, Kind.PARTY, mention.name, party, source=source, counterparty=counterparty)
    return operations.add_alias(actor=actor, alias=alias)


def _mention(answer: Answer) -> Mention:
    return Slot(*answer.task.payload["fields"]).mention(answer.case)


def _settle(answer: Answer, party: Party | None = None, lesson: Alias | None = None) -> dict[str, Any]:
    party_id = str(party.id) if party else None
    standing = answer.case.standings[Proposal.Type.ENTITY_MATCH, answer.task.key]
    decision = deciding.decide(standing, party_id, answer.actor.signature, task=answer.task)
    decision.alias = lesson
    decision.save()
    return {"party": party_id, "mention": list(_mention(answer))}


@transaction.atomic
def reconsider(payload: Payload) -> None:
    """A new or changed party may settle what other documents are asking."""
    party = Party.objects.get(id=payload["party"]) if payload else None  # An import names none.
    tasks = Task.objects.filter(kind=ENTITY.name, status=Task.Status.OPEN)
    if party and not party.is_own:
        keys = [party.name_key, *(each.key for each in (*party.identifiers.all(), *party.aliases.all()))]
        tasks = tasks.filter(
            Q(waits_on__overlap=keys) | Q(payload__candidates__contains=[{"party": str(party.id)}])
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
