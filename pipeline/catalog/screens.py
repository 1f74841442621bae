"""The admin's screens for the catalog of document types."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from aradus.console.access import for_admins
from aradus.console.pages import attempt, page
from aradus.errors import Refused
from aradus.records.models import AuditEvent
from aradus.tenancy.actors import Actor
from pipeline.catalog import operations, queries
from pipeline.catalog.entries import CATALOG, Catalog
from pipeline.catalog.forms import KINDS, FieldForm, TypeForm
from pipeline.documents.types import document_types

SAVED = "Saved. It applies to documents that arrive from now on."


def types(request: HttpRequest) -> HttpResponse:
    catalog = queries.today()
    history = AuditEvent.objects.filter(business_object=None, action=f"policy.{CATALOG}")
    return page(
        request,
        "catalog/types.html",
        "Document types",
        rows=[(each, catalog.entry(name)) for name, each in catalog.types.items()],
        history=history.order_by("-id")[:20],
    )


def one_type(request: HttpRequest, name: str) -> HttpResponse:
    catalog = _having(name)
    entry, described = catalog.entry(name), catalog.types[name]
    added = {each["name"] for each in entry["fields"]}
    return page(
        request,
        "catalog/type.html",
        described.label,
        type=described,
        entry=entry,
        is_added=name not in document_types,
        fields=[each | {"kind": KINDS[each["kind"]]} for each in entry["fields"]],
        built_in=[rule["title"] for key, rule in described.properties.items() if key not in added],
    )


def edit_type(request: HttpRequest, name: str = "") -> HttpResponse:
    def save(actor: Actor) -> str:
        return operations.save_type(actor=actor, name=name, entered=request.POST)

    title = "Change a type" if name else "Add an evidence type"
    return _edit(request, title, TypeForm, _having(name).entry(name) if name else {}, save)


def edit_field(request: HttpRequest, name: str, field: str = "") -> HttpResponse:
    def save(actor: Actor) -> str:
        operations.save_field(actor=actor, type_name=name, name=field, entered=request.POST)
        return name

    entry = _having(name).entry(name)
    current = next((each for each in entry["fields"] if each["name"] == field), None)
    if field and not current:
        raise Http404
    title = f"{entry['label']}: {'change' if field else 'add'} a field"
    return _edit(request, title, FieldForm, current or {}, save)


def _edit(
    request: HttpRequest, title: str, form: type[forms.Form], initial: Any, save: Callable[[Actor], str]
) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            name = save(Actor.from_request(request))
        except Refused as refused:
            refusal, initial = refused, request.POST.dict()
        else:
            messages.success(request, SAVED)
            return redirect("document_type", name)
    inputs = [(each, refusal and refusal.fields.get(each.name)) for each in form(initial=initial)]
    return page(request, "catalog/form.html", title, inputs=inputs, refusal=refusal)


def switch(request: HttpRequest, name: str) -> HttpResponse:
    actor, on = Actor.from_request(request), "on" in request.POST
    _having(name)
    attempt(request, lambda: operations.switch_type(actor=actor, name=name, on=on), SAVED)
    return redirect("document_type", name)


def remove_field(request: HttpRequest, name: str, field: str) -> HttpResponse:
    actor, done = Actor.from_request(request), "Removed. Documents that were read with it keep it."
    _having(name)
    attempt(request, lambda: operations.remove_field(actor=actor, type_name=name, name=field), done)
    return redirect("document_type", name)


def _having(name: str) -> Catalog:
    catalog = queries.today()
    if name not in catalog.types:
        raise Http404
    return catalog


urlpatterns = [
    path("", for_admins(types), name="document_types"),
    path("add", for_admins(edit_type), name="edit_document_type"),
    path("<slug:name>/", for_admins(one_type), name="document_type"),
    path("<slug:name>/edit", for_admins(edit_type), name="edit_document_type"),
    path("<slug:name>/switch", for_admins(require_POST(switch)), name="switch_document_type"),
    path("<slug:name>/fields/", for_admins(edit_field), name="edit_added_field"),
    path("<slug:name>/fields/<slug:field>", for_admins(edit_field), name="edit_added_field"),
    path(
        "<slug:name>/fields/<slug:field>/remove",
        for_admins(require_POST(remove_field)),
        name="remove_added_field",
    ),
]
