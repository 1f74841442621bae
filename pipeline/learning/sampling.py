"""Which recorded documents get a spot check."""

from decimal import Decimal
from uuid import UUID

from django import forms

from aradus.policies.types import PolicyType
from pipeline.learning.models import Audit
from pipeline.runs.case import Case
from pipeline.tasks import standalone
from pipeline.tasks.kinds import Choice, Question

KIND = "audit"
STEPS = 10_000


class AuditOptions(forms.Form):
    percent = forms.DecimalField(
        label="Share of recorded documents to spot-check, in percent",
        initial=Decimal(2),
        min_value=0,
        max_value=100,
        decimal_places=2,
    )


POLICY_TYPE = PolicyType(
    "audit",
    "Spot checks",
    AuditOptions,
    about="How much of what was accepted with no person is checked afterwards.",
)


def is_drawn(item_id: UUID, percent: Decimal) -> bool:
    """The end of an id is random, and nothing in a document can sway it."""
    return item_id.int % STEPS < percent * STEPS / 100


def sample(case: Case) -> None:
    unseen = [name for name, each in case.fields.items() if not each.by_person]
    if not unseen or not is_drawn(case.item.id, Decimal(case.policy("audit")["percent"])):
        return
    item, document = case.item, case.document
    audit = Audit.objects.create(
        run=case.run, document_type=document.document_type, layout=document.layout, fields=unseen
    )
    choices = [Choice("confirm", "The values are right", proposed=True)]
    standalone.ask(
        Question(
            KIND, "Spot check of accepted values", choices, key=str(audit.id), payload={"fields": unseen}
        ),
        origin=item.id,
        **{
            name: getattr(item, name)
            for name in ("document_type", "counterparty_name", "number", "total", "currency")
        },
    )
