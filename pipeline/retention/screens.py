"""The card on a record's page, its two buttons, and the list of holds."""

from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.text import slugify

from aradus.console.pages import RecordAdmin, attempt, page
from aradus.records.models import BusinessObject
from aradus.tenancy.actors import Actor
from identity.models import Product
from intake import bundles
from pipeline.retention import evidence, holds
from pipeline.retention.models import Hold


def card(record: Any) -> dict[str, Any]:
    return {} if isinstance(record, Product) else {"record": record, "holds": holds.on(record)}


def _found(pk: UUID) -> tuple[BusinessObject, Any]:
    subject = get_object_or_404(BusinessObject, pk=pk)
    if (record := holds.record_of(subject)) is None or not admin.site.is_registered(type(record)):
        raise Http404
    return subject, record


def keeping(request: HttpRequest, pk: UUID) -> HttpResponse:
    (subject, record), actor = _found(pk), Actor.from_request(request)
    if request.method == "POST":
        reason = request.POST.get("reason", "")
        attempt(request, lambda: holds.place(actor=actor, subject=subject, reason=reason), "It is held.")
        return redirect(request.path)
    title = f"Evidence and holds: {evidence.title(record)}"
    context = {"back": subject.get_absolute_url(), "tombstones": evidence.tombstones(pk), **card(record)}
    return page(request, "retention/keeping.html", title, **context)


def download(request: HttpRequest, pk: UUID) -> FileResponse:
    _, record = _found(pk)
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    with bundles.writing(file) as bundle:
        evidence.pack(actor=Actor.from_request(request), records=[record], bundle=bundle)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"evidence-{slugify(evidence.title(record))}.zip")


@admin.register(Hold)
class HoldAdmin(RecordAdmin):
    list_display = ("reason", "held", "actor_name", "created_at", "released_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Hold]:
        return Hold.objects.select_related("subject")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.action_path("release/", self.release, "release_hold"),
            path("record/<uuid:pk>/", self.admin_site.admin_view(keeping), name="keeping"),
            path("record/<uuid:pk>/evidence/", self.admin_site.admin_view(download), name="evidence_pack"),
        ]

    @admin.display(description="on")
    def held(self, hold: Hold) -> str:
        return hold.kind.capitalize()

    def detail(self, request: HttpRequest, row: Hold) -> HttpResponse:
        return redirect("admin:keeping", row.subject_id)

    def release(self, request: HttpRequest, row: Hold) -> HttpResponse:
        attempt(
            request, lambda: holds.release(actor=Actor.from_request(request), hold=row), "It is released."
        )
        return self.detail(request, row)
