"""The console's import: choose a file, map its columns beside a preview, import."""

from io import BytesIO
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from aradus.console.pages import RecordAdmin, page
from aradus.errors import Refused
from aradus.imports import operations, sheets
from aradus.imports.forms import OptionsForm
from aradus.imports.kinds import Batch, import_kinds
from aradus.imports.models import Import
from aradus.imports.tables import Table
from aradus.tenancy.actors import Actor

ROWS_SHOWN, PROBLEMS_SHOWN = 15, 500


@admin.register(Import)
class ImportAdmin(RecordAdmin):
    list_display = ("file_name", "kind", "rows", "by", "imported_at")
    list_filter = ("kind",)
    search_fields = ("file_name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Import]:
        kinds = [each.name for each in import_kinds if Actor.from_request(request).may(each.right)]
        return Import.objects.filter(kind__in=kinds).defer("problems", "notes").order_by("-id")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            path("new/", self.admin_site.admin_view(self.new), name="new_import"),
            self.row_path("original", self.original, "import_original"),
        ]

    def rows(self, record: Import) -> str:
        return record.summary or "Not imported yet"

    def by(self, record: Import) -> str:
        return record.actor_name

    def new(self, request: HttpRequest) -> HttpResponse:
        actor = Actor.from_request(request)
        kinds = {each.name: each for each in import_kinds if actor.may(each.right)}
        if not kinds:
            raise PermissionDenied
        kind = kinds.get(request.GET.get("kind", "")) or kinds.get("parties") or next(iter(kinds.values()))
        if file := request.FILES.get("file"):
            try:
                sheets.check_size(file.size or 0)
                return redirect(
                    operations.keep(actor=actor, kind=kind, file_name=file.name or "", content=file.read())
                )
            except Refused as refusal:
                messages.error(request, str(refusal))
        limits = f"{sheets.MAX_BYTES >> 20} MB and {sheets.MAX_ROWS:,} rows"
        return page(request, "imports/new.html", "Import", kinds=sorted(kinds), kind=kind, limits=limits)

    def detail(self, request: HttpRequest, row: Import) -> HttpResponse:
        context: dict[str, Any] = {"record": row, "kind": import_kinds[row.kind]}
        if row.imported_at:
            listed = f"admin:{import_kinds[row.kind].model.replace('.', '_')}_changelist"
            return page(
                request, "imports/done.html", str(row), listed=listed, **context, **_bad(row.problems)
            )
        actor, form = Actor.from_request(request), OptionsForm(request.POST or request.GET)
        try:
            table = Table(operations.content_of(row), import_kinds[row.kind].columns, form.options())
            form.fit_to(table)
            if request.method == "POST":
                operations.run(actor=actor, record=row, table=table)
                return redirect(request.path)
            context |= _preview(table, operations.preview(actor=actor, record=row, table=table))
        except Refused as refusal:
            context["refusal"] = refusal
        return page(request, "imports/preview.html", str(row), form=form, **context)

    def original(self, request: HttpRequest, row: Import) -> FileResponse:
        content = BytesIO(operations.content_of(row))
        return FileResponse(content, as_attachment=True, filename=row.file_name)


def _preview(table: Table, batch: Batch) -> dict[str, Any]:
    names = [column.name for column in table.columns if column.name in table.mapping]
    good = [row for row in batch.rows if row.number in batch.outcomes]
    rows = [
        (row.number, batch.outcomes[row.number], [_shown(row.values[name]) for name in names])
        for row in good[:ROWS_SHOWN]
    ]
    return {"batch": batch, "names": names, "rows": rows, "good": len(good), **_bad(batch.problems)}


def _bad(problems: list[Any]) -> dict[str, Any]:
    return {"problems": problems[:PROBLEMS_SHOWN], "more_problems": max(len(problems) - PROBLEMS_SHOWN, 0)}


def _shown(value: Any) -> Any:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else value
