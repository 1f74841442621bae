"""Settles the parties of a document: by an earlier answer, by a certain match, or by asking."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from aradus.tenancy.actors import POLICY
from identity import queries as identity
from identity.models import Party, PartyRole
from identity.resolution import Candidate, Mention, Resolution, resolve
from pipeline.proposals import deciding
from pipeline.proposals.models import Proposal
from pipeline.proposals.standing import Standing
from pipeline.runs.case import Case
from pipeline.tasks.kinds import Choice, Question

OWN = "own_entity"


@dataclass(frozen=True)
class Slot:
    """A place on a document that names a party."""

    name_field: str
    tax_id_field: str

    def mention(self, case: Case) -> Mention:
        values = case.values
        return Mention(values[self.name_field] or "", values[self.tax_id_field] or "")


class Sides(NamedTuple):
    """A side is None while it is being asked about. `ours` is also None if the document names none of ours."""

    we_issued: bool
    ours: Party | None
    theirs: Party | None


def sides(case: Case, *, issuer: Slot, recipient: Slot) -> Sides:
    """Our own companies decide the direction. Between sister companies, we are the recipient."""
    to, by = resolve(recipient.mention(case)), resolve(issuer.mention(case))
    if _is_ours(by) and not _is_ours(to):
        ours = _own_entity(case, issuer, by)
        return Sides(True, ours, _counterparty(case, recipient, to, PartyRole.Role.CUSTOMER))
    ours = _own_entity(case, recipient, to)
    if ours and any(each.party == ours for each in by.candidates):
        by = resolve(issuer.mention(case), exclude=ours.id)
    return Sides(False, ours, _counterparty(case, issuer, by, PartyRole.Role.SUPPLIER))


def _is_ours(resolution: Resolution) -> bool:
    return resolution.party is not None and resolution.party.is_own


def _counterparty(case: Case, slot: Slot, resolution: Resolution, role: str) -> Party | None:
    mention, party = slot.mention(case), resolution.party
    # A supplier's bill with its two names swapped would otherwise pass as our own invoice to them.
    if party and role == PartyRole.Role.CUSTOMER and not party.roles.filter(role=role).exists():
        resolution = Resolution(resolution.candidates)
    standing = _propose(case, role, mention, resolution)
    if standing.settled:
        return _party(standing)
    candidates = resolution.candidates
    choices = [_match(each, proposed=each.party == party) for each in candidates]
    name = mention.name or f"the {role}"
    choices.append(Choice("create", f"Add {name} as a new {role}", proposed=not candidates))
    if not mention.name:
        summary = f"Who is the {role}?"
    else:
        summary = f"Which {role} is {name}?" if candidates else f"New {role}: {name}"
    case.ask(_question(role, slot, standing, summary, choices, mention))
    return None


def _own_entity(case: Case, slot: Slot, resolution: Resolution) -> Party | None:
    mention = slot.mention(case)
    if _is_ours(resolution):
        return _party(_propose(case, OWN, mention, resolution))
    entities = identity.own_entities()
    unnamed = not mention.keys
    if unnamed and not entities:
        return None
    evidence = "no buyer is printed" if unnamed else "not the name that is printed"
    resolution = Resolution([Candidate(each, evidence) for each in entities], unnamed and len(entities) == 1)
    standing = _propose(case, OWN, mention, resolution)
    if standing.settled:
        return _party(standing)
    name = mention.name or mention.tax_id
    choices = [
        Choice("match", f"Record it for {each.name}", {"party": str(each.id)}, proposed=len(entities) == 1)
        for each in entities
    ]
    if unnamed:
        summary = "Which of our companies is this for?"
    elif entities:
        summary = f"Addressed to {name}, which is not one of our companies"
        choices.append(Choice("create", f"Add {name} as another of our companies"))
        choices.append(Choice("not_ours", "Record it with no company", proposed=len(entities) > 1))
    else:
        summary = f"Is {name} your company?"
        choices.append(Choice("create", f"Yes, {name} is our company", proposed=bool(mention.name)))
        choices.append(Choice("not_ours", "No, but record it anyway", proposed=not mention.name))
    case.ask(_question(OWN, slot, standing, summary, choices, mention))
    return None


def _propose(case: Case, subject: str, mention: Mention, resolution: Resolution) -> Standing:
    """Also decides the proposal, if a person has answered for this very mention or the match is certain."""
    answered = case.answered("entity", subject)
    if answered and answered.resolution["mention"] != list(mention):
        answered = None
    last = case.standings.get((Proposal.Type.ENTITY_MATCH, subject))
    if answered and last and last.decision and last.decision.task_id == answered.id:
        return last
    features = {
        "mention": list(mention),
        "candidates": [
            {"party": str(each.party.id), "evidence": each.evidence} for each in resolution.candidates
        ],
    }
    proposed = str(resolution.party.id) if resolution.party else None
    standing = case.propose(Proposal.Type.ENTITY_MATCH, subject, proposed, features)
    if answered:
        deciding.decide(standing, answered.resolution["party"], answered.resolved_by, task=answered).save()
    elif resolution.party and not standing.settled:
        deciding.decide(
            standing, proposed, POLICY.signature, rationale=resolution.candidates[0].evidence
        ).save()
    return standing


def _party(standing: Standing) -> Party | None:
    return Party.objects.get(id=standing.value) if standing.value else None


def _match(candidate: Candidate, *, proposed: bool) -> Choice:
    party = candidate.party
    details = ", ".join([candidate.evidence, *party.tax_ids])
    return Choice("match", f"It is {party.name} ({details})", {"party": str(party.id)}, proposed)


def _question(
    subject: str, slot: Slot, standing: Standing, summary: str, choices: list[Choice], mention: Mention
) -> Question:
    payload: dict[str, Any] = {
        "role": subject,
        "fields": [slot.name_field, slot.tax_id_field],
        "name": mention.name,
        "tax_id": mention.tax_id,
        "candidates": standing.proposal.features["candidates"],
    }
    return Question("entity", summary, choices, key=subject, payload=payload, waits_on=mention.keys)
