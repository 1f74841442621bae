"""Stored templates. Each version is a rule of the `template` policy, scoped to its counterparty and layout."""

from collections.abc import Iterable
from uuid import UUID

from django import forms
from django.db import transaction
from django.db.models import F, QuerySet

from aradus import locks
from aradus.errors import Conflict
from aradus.policies import operations as policies
from aradus.policies.cascade import Scope
from aradus.policies.models import Policy
from aradus.policies.types import PolicyType
from aradus.tenancy.actors import Actor
from pipeline.learning.models import Layout, LayoutKey
from pipeline.reading.memory.template import Template
from pipeline.reading.results import Reading


class TemplateOptions(forms.Form):
    enabled = forms.BooleanField(initial=True, required=False)
    template = forms.JSONField(required=False)


POLICY_TYPE = PolicyType(
    "template",
    "Templates",
    TemplateOptions,
    about="Where each supplier prints its values, as learned from reviews.",
    page="admin:pipeline_layout_changelist",
)


def of(layout: Layout) -> Template:
    policy = layout.policy
    return Template.from_json(policy.definition["template"], key=str(layout.id), version=policy.version)


def with_any(keys: Iterable[str]) -> list[Layout]:
    ids = LayoutKey.objects.filter(key__in=list(keys)).values("layout")
    return list(Layout.objects.filter(id__in=ids).select_related("policy").order_by("-policy__version"))


def recall(keys: set[str]) -> list[Template]:
    """Today's templates, not the snapshot's: a document that was already queued gains from a review too."""
    return [of(each) for each in with_any(keys) if each.enabled]


def versions(layout: Layout) -> QuerySet[Policy]:
    rules = Policy.objects.filter(policy_type=POLICY_TYPE.name, counterparty=layout.counterparty_id)
    return rules.filter(layout=str(layout.id)).order_by("-version")


def hold(counterparty_id: UUID) -> None:
    locks.hold("templates", counterparty_id)


def store(actor: Actor, layout: Layout, template: Template, *, enabled: bool, did: str) -> None:
    """For a caller that holds the counterparty's templates."""
    layout.policy = policies.set_rule(
        actor=actor,
        policy_type=POLICY_TYPE.name,
        definition={"enabled": enabled, "template": template.as_json()},
        scope=Scope(
            counterparty_id=layout.counterparty_id, document_type=layout.document_type, layout=str(layout.id)
        ),
        sentence=f"{did} the template for its {layout.document_type.replace('_', ' ')}s",
    )
    layout.misfits, layout.misfit = 0, ""
    layout.save()
    layout.keys.exclude(key__in=template.keys).delete()
    keys = [LayoutKey(layout=layout, key=key) for key in template.keys]
    LayoutKey.objects.bulk_create(keys, ignore_conflicts=True)


@transaction.atomic
def edit(*, actor: Actor, layout: Layout, template: Template) -> None:
    current = _held(layout)
    if template.version != current.policy.version:
        raise Conflict("The template has changed meanwhile. Check it again.", code="stale")
    store(actor, current, template, enabled=current.enabled, did="edited")


@transaction.atomic
def switch(*, actor: Actor, layout: Layout, on: bool) -> None:
    current = _held(layout)
    store(actor, current, of(current), enabled=on, did=f"switched {'on' if on else 'off'}")


def _held(layout: Layout) -> Layout:
    hold(layout.counterparty_id)
    return Layout.objects.select_related("policy").get(id=layout.id)


def note_fit(reading: Reading) -> None:
    if reading.misfit:
        key, why = reading.misfit
        Layout.objects.filter(id=key).update(misfits=F("misfits") + 1, misfit=why)
    elif reading.layout:
        Layout.objects.filter(id=reading.layout, misfits__gt=0).update(misfits=0, misfit="")
