"""The migration's page, the list of old records, and deciding an exception."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from aradus.console.pages import RecordAdmin, attempt, page
from aradus.console.search import Hit
from aradus.records.models import BusinessRecord
from aradus.tenancy.actors import Actor
from erp.legacy import operations, queries, tally
from erp.legacy.models import LegacyRow, Migration
from erp.legacy.tables import LOADERS

SHOWN = 10


def overview(request: HttpRequest) -> HttpResponse:
    return page(
        request,
        "legacy/overview.html",
        "Migration from an older system",
        latest=Migration.objects.order_by("id").last(),
        is_committed=not queries.uncommitted().exists(),
        exceptions=queries.exceptions()[:SHOWN],
        waiting=queries.exceptions().count(),
        headings=tally.HEADINGS,
        lines=tally.lines(),
    )


@admin.register(LegacyRow)
class LegacyRowAdmin(RecordAdmin):
    list_display = ("legacy_id", "table", "status", "new_id", "place", "cause", "decision")
    list_filter = ("status", "table")
    search_fields = ("legacy_id__exact",)
    ordering = ("id",)

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.action_path("close/", self.close, "close_exception")]

    def new_id(self, row: LegacyRow) -> str:
        return str(row.record_id or "")

    def detail(self, request: HttpRequest, row: LegacyRow) -> HttpResponse:
        loader = LOADERS[row.table]
        head, of_a_line = ([each.name for each in of[1:]] for of in (loader.columns, loader.line_columns))
        cells: list[dict[str, str]] = [*(row.cells or [{}]), *[{}] * bool(of_a_line and not row.record_id)]
        if request.method == "POST":
            cells = [
                {name: request.POST.get(f"{at}-{name}", "") for name in (of_a_line if at else head)}
                for at in range(len(cells))
            ]
            actor, file = Actor.from_request(request), request.FILES.get("upload")
            content = file.read() if file else None
            done = f"{row.legacy_id} is imported."
            if attempt(
                request, lambda: operations.mend(actor=actor, row=row, cells=cells, file=content), done
            ):
                return self._onward(row)
        return page(
            request,
            "legacy/row.html",
            str(row),
            row=row,
            record=row.record and row.record.get_absolute_url(),
            head=[(name, cells[0].get(name, "")) for name in head],
            of_a_line=of_a_line,
            lines=[[(name, each.get(name, "")) for name in of_a_line] for each in cells[1:]],
        )

    def close(self, request: HttpRequest, row: LegacyRow) -> HttpResponse:
        actor, reason = Actor.from_request(request), request.POST.get("reason", "")
        done = f"{row.legacy_id} is decided."
        if attempt(request, lambda: operations.close(actor=actor, row=row, reason=reason), done):
            return self._onward(row)
        return redirect(row)

    def _onward(self, row: LegacyRow) -> HttpResponse:
        following = queries.exceptions().filter(id__gte=row.id).first()
        return redirect(following) if following else redirect("migration")


def card(record: BusinessRecord) -> dict[str, Any]:
    return {"rows": LegacyRow.objects.filter(record=record.id).defer("cells").order_by("id")}


def search(text: str, most: int) -> Iterator[Hit]:
    for row in LegacyRow.objects.filter(legacy_id=text).select_related("record")[:most]:
        yield Hit(str(row), (row.record or row).get_absolute_url(), row.get_status_display())
