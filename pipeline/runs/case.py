from functools import cached_property
from typing import Any
from uuid import UUID

from aradus import __version__
from aradus.errors import Conflict
from aradus.policies.cascade import Scope
from aradus.policies.queries import Policies
from identity.resolution import Sender
from pipeline.catalog import queries as catalog
from pipeline.documents.models import Document
from pipeline.documents.types import DocumentType
from pipeline.inbox import operations as inbox
from pipeline.inbox.models import WorkItem
from pipeline.proposals import standing
from pipeline.proposals.models import Proposal
from pipeline.proposals.standing import Standing, Standings
from pipeline.runs.models import Run
from pipeline.tasks.kinds import Question
from pipeline.tasks.models import Task

ISSUER = "issuer"
COUNTERPARTIES = {"supplier": "supplier", "customer": "customer", ISSUER: ""}
"""The subjects of the matches that name a document's counterparty, and its role."""


class Case:
    """A work item with everything proposed, decided and asked about its document."""

    def __init__(self, item: WorkItem) -> None:
        self.item = item
        self.questions: list[Question] = []

    @classmethod
    def lock(cls, item_id: UUID | str) -> "Case":
        return cls(inbox.lock(item_id))

    @property
    def is_read(self) -> bool:
        return self.item.run is not None and self.item.run.document_id is not None

    @property
    def run(self) -> Run:
        if self.item.run is None or not self.is_read:
            raise Conflict(self.item.failure or "This document has not been read yet.", code="not_read")
        return self.item.run

    @property
    def document(self) -> Document:
        assert self.item.document is not None
        return self.item.document

    @property
    def type(self) -> DocumentType:
        return catalog.type_of(self.run, self.document)

    @property
    def sender(self) -> Sender | None:
        address = self.item.delivery and self.item.delivery.proven_sender
        return Sender(address, authenticated=True) if address else None

    @cached_property
    def standings(self) -> Standings:
        return standing.of_run(self.run.id)

    @cached_property
    def fields(self) -> dict[str, Standing]:
        found = standing.fields(self.standings)
        return {name: found[name] for name in self.type.properties if name in found}

    @property
    def values(self) -> dict[str, Any]:
        """As decided, or as proposed where nothing is decided yet."""
        return {name: each.value for name, each in self.fields.items()}

    @property
    def flagged(self) -> list[str]:
        return [name for name, each in self.fields.items() if not each.settled]

    @cached_property
    def tasks(self) -> list[Task]:
        return list(self.item.tasks.order_by("id"))

    @property
    def open_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.status == Task.Status.OPEN]

    def task(self, task_id: UUID) -> Task:
        return next(task for task in self.tasks if task.id == task_id)

    def ask(self, question: Question) -> None:
        self.questions.append(question)

    def answered(self, kind: str, key: str = "") -> Task | None:
        """The latest answer to a question. It outlives the run, so nobody is asked twice."""
        same = [task for task in self.tasks if (task.kind, task.key) == (kind, key)]
        return next((task for task in reversed(same) if task.status == Task.Status.RESOLVED), None)

    def propose(self, kind: Proposal.Type, subject: str, proposed: Any, features: dict[str, Any]) -> Standing:
        """Makes a new pass only if something differs from the last."""
        last = self.standings.get((kind, subject))
        if last is None or (last.proposal.proposed, last.proposal.features) != (proposed, features):
            proposal = Proposal.objects.create(
                run=self.run,
                proposal_type=kind,
                subject=subject,
                pass_no=last.proposal.pass_no + 1 if last else 1,
                proposed=proposed,
                features=features,
                produced_by={"code": __version__},
            )
            last = self.standings[kind, subject] = Standing(proposal)
        return last

    @cached_property
    def policies(self) -> Policies:
        return Policies(self.run.policy_snapshot)

    @property
    def scope(self) -> Scope:
        """The situation that policy rules are matched against. It gains a counterparty once that is settled."""
        channel = self.item.delivery.channel if self.item.delivery else ""
        scope = Scope(document_type=self.document.document_type, layout=self.document.layout, channel=channel)
        matches = (self.standings.get((Proposal.Type.ENTITY_MATCH, subject)) for subject in COUNTERPARTIES)
        match = max(filter(None, matches), key=lambda each: each.proposal.id, default=None)
        if match is None:
            return scope
        party_id = UUID(match.value) if match.settled and match.value else None
        return scope._replace(
            counterparty_role=COUNTERPARTIES[match.proposal.subject], counterparty_id=party_id
        )

    def policy(self, policy_type: str, **narrower: Any) -> dict[str, Any]:
        """`narrower` takes conditions of a `Scope`, such as the field."""
        return self.policies.options(policy_type, self.scope._replace(**narrower))
