"""Which of the values that the reader is sure of are accepted with no person.

Policy only withholds: a field that the reader flagged has no decision, and none is made here.
"""

from django import forms

from aradus.policies.types import PolicyType
from aradus.tenancy.actors import POLICY, ActorType
from pipeline.proposals import deciding
from pipeline.proposals.models import Decision
from pipeline.proposals.standing import Standing
from pipeline.rules import checks
from pipeline.runs.case import Case


class AutonomyForm(forms.Form):
    accept_fields = forms.BooleanField(
        label="Accept fields that the reader is sure of",
        help_text="With No, a person confirms each printed value. An unsure one is always shown.",
        initial=True,
        required=False,
    )
    write_records = forms.BooleanField(
        label="Record a document as soon as nothing is left to ask",
        help_text="With No, it waits in the inbox as Ready.",
        initial=True,
        required=False,
    )


AUTONOMY = PolicyType(
    "autonomy", "Automation", AutonomyForm, "What happens with no person.", by_field=("accept_fields",)
)
DECIDING = ("autonomy", "check", "linkage")


def decide(case: Case, standing: Standing) -> Decision:
    if reason := _reason_to_ask(case, standing):
        return deciding.defer(standing, POLICY.signature, rationale=reason)
    return deciding.decide(standing, standing.value, POLICY.signature)


def reconsider(case: Case) -> bool:
    """Fields are proposed before the counterparty is matched, and its rules may decide them otherwise."""
    decisions = [
        decide(case, each)
        for each in case.fields.values()
        if each.decision
        and each.decision.actor_type == ActorType.POLICY
        and each.settled == bool(_reason_to_ask(case, each))
    ]
    return bool(Decision.objects.bulk_create(decisions))


def _reason_to_ask(case: Case, standing: Standing) -> str:
    name, is_absent = standing.proposal.subject, standing.value in (None, [])
    counterparty_id = case.scope.counterparty_id
    if not any(case.policies.rules(each, counterparty_id) for each in DECIDING):
        return ""
    if is_absent and name in checks.required(case):
        return "Your organization's policy requires this, and it was not found."
    if case.policy("autonomy", field_path=name)["accept_fields"]:
        return ""
    # That a field is not printed is confirmed only if a rule singles that field out.
    if is_absent and not case.policy("autonomy")["accept_fields"]:
        return ""
    return "Your organization's policy asks for this to be confirmed."
