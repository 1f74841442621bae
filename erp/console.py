"""The ERP's pages, and its card on each record's page."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string

from aradus.connectors.models import Connection
from aradus.console.forms import submitted
from aradus.console.pages import attempt, page
from aradus.tenancy.actors import Actor
from commercial.models import Order
from erp import comparing, mapping, operations, queries
from erp.books import Document
from erp.models import Company, Contract, Integration, Link
from erp.terms import Terms, TermsForm
from identity import queries as identity
from pipeline.typed_fields import Day
from settlement.models import Bill

Status = Link.Status
SHOWN = 50


class ModeForm(forms.Form):
    mode = forms.ChoiceField(choices=Integration.Mode.choices)
    send_from = Day(label="Send what is dated from", required=False)


def overview(request: HttpRequest) -> HttpResponse:
    linked = queries.links()
    counts = dict(linked.order_by().values_list("status").annotate(Count("id")))
    usual = next((each for each in (*queries.TROUBLED, Status.WAITING) if each in counts), Status.IN_STEP)
    status = request.GET["status"] if request.GET.get("status") in Status.values else usual
    paginator = Paginator(linked.filter(status=status).prefetch_related("commands"), SHOWN)
    paginator.count = counts.get(status, 0)
    listed = paginator.get_page(request.GET.get("page"))
    ids = [each.record_id for each in listed]
    names = {
        record_id: {"title": number, "party": name}
        for model in (Bill, Order)
        for record_id, number, name in model.objects.filter(id__in=ids).values_list(
            "id", "number", "counterparty__name"
        )
    }
    erps = list(queries.integrations().prefetch_related("companies"))
    return page(
        request,
        "erp/overview.html",
        "ERP",
        integrations=[(each, _next_step(each)) for each in erps],
        tabs=[(value, label, counts[value]) for value, label in Status.choices if value in counts],
        shown=status,
        listed=listed,
        rows=[(each, names.get(each.record_id, {}) | _heading(each)) for each in listed],
    )


def _next_step(erp: Integration) -> str:
    mapped = [each for each in erp.companies.all() if each.entity_id]
    steps = {
        "Its connection is turned off.": not erp.connection.is_on,
        "Its connection has changed. Nothing is exchanged until a contract is certified on it.": erp.has_moved,
        "Next: say under Set-up which of its companies are yours.": not mapped,
        "Its records are being brought in.": not all(each.is_pulled for each in mapped),
        "Next: check the maps and certify the contract, under Set-up.": not erp.contract,
        "Nothing is written to it. Look at what would be sent, then start sending.": erp.mode
        == erp.Mode.DRY_RUN,
    }
    return next(filter(steps.get, steps), "")


def _heading(link: Link) -> dict[str, Any]:
    """From what the link holds, which costs no query."""
    said = next((each.payload for each in list(link.commands.all())[::-1]), None) or link.seen or {}
    if "lines" not in said:
        return {"title": said["name"]} if "name" in said else {}
    document = Document.from_json(said)
    return {
        "title": document.number or document.name,
        "day": document.issued_on,
        "total": comparing.amount(document),
    }


def link_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    link = get_object_or_404(queries.links(), pk=pk)
    commands, maps = list(link.commands.order_by("-id")[:SHOWN]), mapping.Maps(link.company)
    document = Document.from_json(commands[0].payload) if commands else link.remote

    def named(kind: str, remote_id: str) -> str:
        return mapping.title(code) if (code := maps.codes.get((kind, remote_id))) else ""

    return page(
        request,
        "erp/link.html",
        f"{link.kind.replace('_', ' ').capitalize()} {_heading(link).get('title', '')}",
        link=link,
        record=link.record and link.record.get_absolute_url(),
        commands=commands,
        document=document,
        party=document and document.partner and queries.party(link.company, document.partner),
        lines=[
            (each, [named(kind, getattr(each, kind)) for kind in ("account", "tax_code", "cost_centre")])
            for each in (document.lines if document else ())
        ],
    )


def retry(request: HttpRequest, pk: UUID) -> HttpResponse:
    link = get_object_or_404(queries.links(), pk=pk)
    attempt(
        request,
        lambda: operations.retry(actor=Actor.from_request(request), link=link),
        "It will be sent again.",
    )
    return redirect("erp_link", pk)


def sync(request: HttpRequest, pk: UUID) -> HttpResponse:
    erp = get_object_or_404(queries.integrations(), pk=pk)
    attempt(request, lambda: operations.sync_now(actor=Actor.from_request(request), erp=erp), "Syncing now.")
    return redirect("erp")


def set_mode(request: HttpRequest, pk: UUID) -> HttpResponse:
    erp, form = get_object_or_404(queries.integrations(), pk=pk), ModeForm(request.POST)
    if form.is_valid():
        attempt(
            request,
            lambda: operations.set_mode(actor=Actor.from_request(request), erp=erp, **form.cleaned_data),
            "Saved.",
        )
    else:
        messages.error(request, " ".join(str(each) for errors in form.errors.values() for each in errors))
    return redirect("erp")


def set_up(request: HttpRequest, pk: UUID) -> HttpResponse:
    erp, actor = get_object_or_404(queries.integrations(), pk=pk), Actor.from_request(request)
    contracts = list(erp.contracts.order_by("-version")[:10])
    form = TermsForm(request.POST or None, initial=contracts[0].terms if contracts else vars(Terms()))
    if submitted(form, lambda: operations.propose(actor=actor, erp=erp, entered=request.POST)):
        return redirect("erp_set_up", pk)
    ours = identity.own_entities()
    companies = [
        (
            each,
            _rows(each) if each.entity_id else [],
            each.entity_id or operations.proposed_entity(each, ours),
        )
        for each in erp.companies.select_related("entity").order_by("name")
    ]
    return page(
        request,
        "erp/set_up.html",
        f"Set up {erp}",
        erp=erp,
        companies=companies,
        ours=ours,
        form=form,
        contracts=contracts,
        is_certifying=any(each.status == Contract.Status.WAITING for each in contracts),
    )


def _rows(company: Company) -> list[dict[str, Any]]:
    return [
        {
            "need": need,
            "options": [(each.id, mapping.title(each)) for each in need.among],
            "value": company.maps.get(need.key) or (need.proposed and need.proposed.id),
            "is_proposed": need.proposed and need.key not in company.maps,
        }
        for need in mapping.Maps(company).needs()
    ]


def map_company(request: HttpRequest, pk: UUID) -> HttpResponse:
    company = get_object_or_404(Company, pk=pk, integration__in=queries.integrations())
    by: dict[str, Any] = {"actor": Actor.from_request(request), "company": company}
    if "entity" in request.POST:
        if (entity := identity.by_id(request.POST["entity"])) is None and request.POST["entity"]:
            raise Http404
        attempt(
            request, lambda: operations.map_company(**by, entity=entity), "Its records are being brought in."
        )
    else:
        posted = ((need, request.POST.get(need.key)) for need in mapping.Maps(company).needs())
        maps = {
            need.key: value or ""
            for need, value in posted
            if value in ("", *(each.id for each in need.among))
        }
        attempt(request, lambda: operations.save_maps(**by, maps=maps), "The maps are saved.")
    return redirect("erp_set_up", company.integration_id)


def card(record: Model) -> dict[str, Any]:
    return {"links": queries.links().filter(record=record.pk)[:10]}


def connection_panel(request: HttpRequest, connection: Connection) -> str:
    erp = queries.integrations().get(connection=connection)
    return render_to_string("erp/_connection.html", {"erp": erp, "step": _next_step(erp)}, request)
