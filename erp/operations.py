"""Setting an integration up, and steering it."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.db import transaction

from aradus import locks
from aradus.connectors.models import Connection
from aradus.errors import Conflict, Refused
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from erp import noticing, queries, questions
from erp.books import PUSHED
from erp.models import Company, Contract, Integration, Link
from erp.pulling import masters
from erp.terms import TermsForm
from identity import operations as identity
from identity import queries as parties
from identity import spelling
from identity.models import Party
from identity.resolution import Mention
from pipeline.tasks import standalone

Mode = Integration.Mode


def on_save(actor: Actor, connection: Connection) -> None:
    erp, _ = Integration.objects.get_or_create(
        connection=connection, defaults={"settings": connection.settings}
    )
    if not Link.objects.filter(company__integration=erp).exists():
        Integration.objects.filter(id=erp.id).update(settings=connection.settings)
    elif erp.has_moved:
        propose(actor=actor, erp=erp, entered=vars(erp.terms))
    _wake(erp, rests_until=None)


def test(connection: Connection) -> str:
    """Also notes the companies, to be mapped."""
    erp = queries.integrations().get(connection=connection)
    with erp.books() as books:
        found = books.companies()
    for each in [] if erp.has_moved else found:
        values = each._asdict()
        erp.companies.update_or_create(remote_id=values.pop("id"), defaults=values)
    return f"It works, and shows {', '.join(each.name for each in found) or 'no company'}."


def proposed_entity(company: Company, ours: list[Party]) -> Party | None:
    holders = parties.tax_id_holders(company.tax_id)
    alike = [each for each in ours if each in holders or each.name_key == spelling.name_key(company.name)]
    return next(iter(alike), ours[0] if len(ours) == 1 == company.integration.companies.count() else None)


def map_company(*, actor: Actor, company: Company, entity: Party | None) -> None:
    """With no entity, the company becomes one of ours. Its codes are read at once, for the maps."""
    actor.require(Right.ADMINISTER)
    erp = company.integration
    with erp.books(company.remote_id) as books:
        codes = books.codes()
    with transaction.atomic():
        locks.hold("connections")
        if company.links.exists():
            raise Conflict(f"{company} has linked records, so it stays mapped as it is.", code="linked")
        entity = entity or identity.find_or_create_party(
            actor=actor,
            mention=Mention(company.name, company.tax_id),
            is_own=True,
            passed_over=[each.id for each in parties.own_entities()],
        )
        if not entity.is_own or queries.companies().filter(entity=entity).exclude(id=company.id).exists():
            raise Conflict(
                f"{entity} is not ours, or has its books elsewhere already.", code="already_mapped"
            )
        company.entity, company.codes = entity, []
        company.save(update_fields=["entity", "codes"])
        masters.take_codes(company, codes)
        audit.record(
            actor, "erp.mapped", f"mapped {company} to our company {entity}", about=erp.connection_id
        )
        _wake(erp, pulled_at=None, noticed_until=None)


@transaction.atomic
def save_maps(*, actor: Actor, company: Company, maps: Mapping[str, str]) -> None:
    actor.require(Right.ADMINISTER)
    before, company.maps = (
        company.maps,
        {key: value for key, value in {**company.maps, **maps}.items() if value},
    )
    company.save(update_fields=["maps"])
    about = company.integration.connection_id
    audit.record(
        actor, "erp.mapped", f"saved the maps of {company}", about=about, before=before, after=company.maps
    )
    noticing.reconsider(company.integration)
    _wake(company.integration)


@transaction.atomic
def propose(*, actor: Actor, erp: Integration, entered: Mapping[str, Any]) -> Contract:
    """A new version of the contract. The one in force stays so until this is certified."""
    actor.require(Right.ADMINISTER)
    if not (form := TermsForm(entered)).is_valid():
        raise Refused(
            "Some of the terms are not valid.", code="invalid", fields=dict.fromkeys(form.errors, "Invalid.")
        )
    locks.hold("connections")
    contract = erp.contracts.create(
        version=erp.contracts.count() + 1, terms=form.cleaned_data, **actor.signature
    )
    audit.record(actor, "erp.proposed", f"proposed contract {contract.version}", about=erp.connection_id)
    _wake(erp)
    return contract


@transaction.atomic
def set_mode(*, actor: Actor, erp: Integration, mode: str, send_from: date | None = None) -> None:
    """`send_from` counts only for as long as it is a dry run."""
    actor.require(Right.ADMINISTER)
    erp = queries.integrations().select_for_update(no_key=True, of=["self"]).get(id=erp.id)
    if mode != Mode.DRY_RUN and not erp.contract:
        raise Conflict("Nothing can be sent until a contract is certified.", code="not_certified")
    if mode == Mode.DRY_RUN:
        Integration.objects.filter(id=erp.id).update(send_from=send_from, noticed_until=None)
    elif erp.mode == Mode.DRY_RUN:
        # What failed in the dry run has asked nobody yet.
        failed = Link.objects.filter(
            company__integration=erp, kind__in=PUSHED, status=Link.Status.FAILED, is_pulled=False
        )
        failed.update(status=Link.Status.WAITING, note="", is_stale=True)
    since = f", of what is dated from {send_from}" if send_from else ""
    said = {
        Mode.DRY_RUN: f"made it a dry run{since}",
        Mode.LIVE: "released sending",
        Mode.PAUSED: "paused sending",
    }
    audit.record(actor, "erp.mode_set", said[Mode(mode)], about=erp.connection_id)
    _wake(erp, mode=mode)


@transaction.atomic
def sync_now(*, actor: Actor, erp: Integration) -> None:
    actor.require(Right.REVIEW)
    _wake(erp, pulled_at=None, rests_until=None)


@transaction.atomic
def retry(*, actor: Actor, link: Link) -> None:
    actor.require(Right.REVIEW)
    link = queries.links().select_for_update(no_key=True, of=["self"]).get(id=link.id)
    if link.status not in (Link.Status.FAILED, Link.Status.GONE) or link.kind not in PUSHED or link.is_pulled:
        raise Conflict("There is nothing to send again.", code="not_failed")
    standalone.withdraw(questions.TROUBLE.name, str(link.id))
    link.start_again() if link.status == Link.Status.GONE else questions.retry(link)
    audit.record(actor, "erp.retried", f"asked to send it to {link.integration} again", about=link.record_id)
    _wake(link.integration, rests_until=None)


def _wake(erp: Integration, **changes: Any) -> None:
    Integration.objects.filter(id=erp.id).update(**changes)
    events.emit(questions.DUE)
