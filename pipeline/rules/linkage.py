"""Attaches an evidence document to the record whose number it quotes, whichever of the two came first."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from aradus import locks
from aradus.digests import digest
from aradus.errors import Refused
from aradus.records import audit
from aradus.records.models import BusinessRecord
from aradus.registry import Registry
from aradus.tenancy.actors import POLICY
from identity import queries as identity
from identity.resolution import Mention, resolve
from pipeline.proposals import deciding
from pipeline.proposals.models import Proposal
from pipeline.reading.values.folding import squeeze
from pipeline.records.models import EvidenceBinding
from pipeline.rules.forms import OFF
from pipeline.rules.models import Citation
from pipeline.runs.case import ISSUER, Case
from pipeline.tasks.kinds import Answer, Choice, Question, TaskKind, note, requiring

MOST_OFFERED = 8


class Target(NamedTuple):
    record: BusinessRecord
    counterparty_id: UUID


@dataclass(frozen=True)
class Quotable:
    """A kind of record that documents quote by its number."""

    name: str
    numbered: Callable[[str], Iterable[Target]]


quotables = Registry[Quotable]()
Links = dict[str, BusinessRecord | None]
"""By the number as quoted."""


def clear_match(targets: list[Target], issuer_id: UUID | None, *, any_issuer: bool) -> BusinessRecord | None:
    """Suppliers number their bills alike, so a number alone is enough only where policy says so."""
    likely = [each for each in targets if each.counterparty_id == issuer_id] or (
        targets if any_issuer else []
    )
    return likely[0].record if len(likely) == 1 else None


def examine(case: Case) -> Links:
    _recognise_issuer(case)
    options, values = case.policy("linkage"), case.values
    numbers = {values[name] for name in options["quoting_fields"] if values.get(name)}
    return {number: _settle(case, number, options["other_issuer"]) for number in sorted(numbers, key=squeeze)}


def _recognise_issuer(case: Case) -> None:
    """Evidence creates no party, so an issuer that is not certainly known is left alone."""
    party = resolve(Mention(case.values.get(case.type.headline.counterparty_name) or "")).record
    standing = case.propose(Proposal.Type.ENTITY_MATCH, ISSUER, str(party.id) if party else None, {})
    if party and not standing.settled:
        deciding.decide(standing, standing.value, POLICY.signature).save()


def _targets(number: str) -> list[Target]:
    return [target for quotable in quotables for target in quotable.numbered(number)]


def _settle(case: Case, number: str, other_issuer: str) -> BusinessRecord | None:
    locks.hold("quoted number", squeeze(number))
    targets, issuer_id = _targets(number), case.scope.counterparty_id
    if record := clear_match(targets, issuer_id, any_issuer=other_issuer == "link"):
        return record
    offered = {
        str(each.record.id): each.record
        for each in targets
        if other_issuer != OFF or each.counterparty_id == issuer_id
    }
    key = digest([number, sorted(offered)])
    if answered := case.answered(LINK.name, key):
        return offered.get(answered.resolution["params"].get("record"))
    if offered:
        choices = [Choice("link", f"Attach it to {each}", {"record": pk}) for pk, each in offered.items()]
        choices = [*choices[:MOST_OFFERED], Choice("leave", "Leave it unattached", proposed=True)]
        case.ask(Question(LINK.name, f"It quotes {number}. Where does it belong?", choices, key))
    return None


def record(case: Case, links: Links) -> None:
    """Once a document is recorded: replaces what it quoted, and attaches what was waiting for its number."""
    if case.type.effect is None or case.document.generation > 1:
        _replace_citations(case, links)
    if case.type.effect and (number := case.values.get(case.type.headline.number)):
        _attach_waiting(number)


def _replace_citations(case: Case, links: Links) -> None:
    earlier = Citation.objects.filter(document__item=case.item)
    EvidenceBinding.objects.filter(id__in=earlier.values("binding")).update(superseded_at=timezone.now())
    earlier.delete()
    for number, target in links.items():
        citation = Citation.objects.create(
            document=case.document,
            number_key=squeeze(number),
            issuer_id=case.scope.counterparty_id,
            any_issuer=case.policy("linkage")["other_issuer"] == "link",
        )
        if target:
            _attach(citation, target)


def _attach_waiting(number: str) -> None:
    locks.hold("quoted number", squeeze(number))
    for waiting in Citation.objects.filter(number_key=squeeze(number), binding=None):
        issuer_id = waiting.issuer_id and identity.survivor(waiting.issuer_id).id
        if target := clear_match(_targets(number), issuer_id, any_issuer=waiting.any_issuer):
            _attach(waiting, target)


def _attach(citation: Citation, target: BusinessRecord) -> None:
    citation.binding, _ = EvidenceBinding.objects.get_or_create(
        document=citation.document,
        business_object_id=target.id,
        kind=EvidenceBinding.Kind.EVIDENCE,
        superseded_at=None,
        defaults={"object_type": target._meta.label_lower, "is_primary": False},
    )
    citation.save(update_fields=["binding"])
    sentence = f"attached it to {target}, whose number it quotes"
    audit.record(POLICY, "document.linked", sentence, about=citation.document.item_id, after=str(target.id))


def _require_offered(answer: Answer) -> None:
    if not any(choice["params"] == answer.params != {} for choice in answer.task.choices):
        raise Refused("Give one of the offered records as `record`.", code="invalid")


LINK = TaskKind("link", requiring(), {"link": _require_offered, "leave": note})
