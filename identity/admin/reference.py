from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from aradus.console.forms import fill
from aradus.tenancy.actors import Actor
from identity import operations
from identity.admin.forms import VesselForm
from identity.admin.frame import MasterAdmin
from identity.models import Kind, Vessel
from identity.reference.directories import DIRECTORIES
from identity.resolution.lookup import look_up


@admin.register(Vessel)
class VesselAdmin(MasterAdmin):
    """Lists the organization's vessels. Its search looks through ports, airports and carriers too."""

    template = "identity/reference.html"
    list_display = ("name", "imo")

    def found(self, request: HttpRequest, text: str) -> QuerySet[Vessel]:
        return Vessel.objects.order_by("name_key")

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        text = request.GET.get("q", "")
        found = [
            (Kind(kind), each) for kind in DIRECTORIES if text for each in look_up(kind, text).candidates
        ]
        return {"title": "Ports and carriers", "found": sorted(found, key=lambda each: -(each[1].score or 2))}

    def detail(self, request: HttpRequest, row: Vessel) -> HttpResponse:
        return self.edit(request, row)

    def edit(self, request: HttpRequest, row: Vessel | None = None) -> HttpResponse:
        def save(actor: Actor, imo: str, name: str) -> str:
            operations.save_vessel(actor=actor, imo=imo, name=name)
            return reverse("admin:identity_vessel_changelist")

        return fill(request, "Vessel", VesselForm, save, initial=dict(vars(row)) if row else None)
