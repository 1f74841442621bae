"""Where each proposal of a run stands: its latest pass, with its latest decision."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pipeline.proposals.models import Decision, Proposal
from pipeline.reading.results import Alternative, FieldReading, Source


@dataclass
class Standing:
    proposal: Proposal
    decision: Decision | None = None

    @property
    def corrected(self) -> bool:
        return self.decision is not None and self.decision.verdict == Decision.Verdict.CORRECT

    @property
    def settled(self) -> bool:
        return self.corrected or (
            self.decision is not None and self.decision.verdict == Decision.Verdict.ACCEPT
        )

    @property
    def by_person(self) -> bool:
        return self.decision is not None and self.decision.by_person

    @property
    def value(self) -> Any:
        return self.decision.decided_value if self.decision and self.corrected else self.proposal.proposed

    @property
    def source_ref(self) -> dict[str, Any]:
        """A person may accept the value and still point at another place for it."""
        if self.decision and (self.corrected or self.decision.source_ref):
            return self.decision.source_ref
        return self.proposal.source_ref

    @property
    def reasons(self) -> list[str]:
        """Why a person must look: the reader's doubts, or else what policy said when it deferred."""
        deferral = [self.decision.rationale] if self.decision and self.decision.rationale else []
        return [] if self.settled else self.proposal.features.get("reasons", deferral)

    def as_reading(self) -> FieldReading:
        features, place = self.proposal.features, self.source_ref
        return FieldReading(
            value=self.value,
            confidence=1.0 if self.by_person else self.proposal.confidence or 0.0,
            flagged=not self.settled,
            reasons=self.reasons,
            source=_source(place.get("source")),
            alternatives=[Alternative(value, _source(at)) for value, at in features.get("alternatives", [])],
            cells=[{name: Source(*at) for name, at in row.items()} for row in place.get("cells", [])],
            produced_by=self.proposal.produced_by,
            first_pass=FieldReading(None, 0.0, True) if self.proposal.pass_no > 1 else None,
        )


Standings = dict[tuple[str, str], Standing]
"""By proposal type and subject."""


def of_runs(run_ids: Iterable[UUID]) -> dict[UUID, Standings]:
    run_ids = list(run_ids)
    proposals = list(Proposal.objects.filter(run__in=run_ids).order_by("pass_no", "id"))
    decisions = list(Decision.objects.filter(proposal__run__in=run_ids)) if proposals else []
    superseded = {each.supersedes_id for each in decisions}
    latest = {each.proposal_id: each for each in decisions if each.id not in superseded}
    runs: dict[UUID, Standings] = defaultdict(dict)
    for each in proposals:
        runs[each.run_id][each.proposal_type, each.subject] = Standing(each, latest.get(each.id))
    return runs


def of_run(run_id: UUID) -> Standings:
    return of_runs([run_id])[run_id]


def of_decisions(decision_ids: list[UUID]) -> Standings:
    """As things stood when those decisions were the latest."""
    decisions = (
        Decision.objects.filter(id__in=decision_ids).select_related("proposal").order_by("proposal_id")
    )
    return {
        (each.proposal.proposal_type, each.proposal.subject): Standing(each.proposal, each)
        for each in decisions
    }


def fields(standings: Standings) -> dict[str, Standing]:
    return {subject: each for (kind, subject), each in standings.items() if kind == Proposal.Type.FIELD}


def values(standings: Standings) -> dict[str, Any]:
    return {name: each.value for name, each in fields(standings).items()}


def _source(stored: list[Any] | None) -> Source | None:
    return Source(*stored) if stored else None
