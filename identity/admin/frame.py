"""The list that identity's records share, and the filter by our company."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from aradus.console.forms import number
from aradus.console.pages import RecordAdmin, page
from identity import queries


class MasterAdmin(RecordAdmin):
    """Its list does not count the rows, which would cost more than the rest of the page."""

    template: str

    def found(self, request: HttpRequest, text: str) -> QuerySet[Any]:
        raise NotImplementedError

    def listed(self, request: HttpRequest) -> QuerySet[Any]:
        return self.found(request, request.GET.get("q", "").strip())

    def edit(self, request: HttpRequest, row: Any = None) -> HttpResponse:
        raise NotImplementedError

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"title": str(self.opts.verbose_name_plural).capitalize()}

    def get_urls(self) -> list[URLPattern]:
        name = self.opts.model_name
        return [
            *super().get_urls(),
            path("new/", self.admin_site.admin_view(self.edit), name=f"new_{name}"),
            self.row_path("edit/", self.edit, f"edit_{name}"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        start, size = number(request.GET.get("from", "")) or 0, self.list_per_page
        rows = list(self.listed(request)[start : start + size + 1])
        following = start + size if len(rows) > size else None
        return page(
            request,
            self.template,
            opts=self.opts,
            importable=self.importable(request),
            rows=rows[:size],
            following=following,
            **self.list_context(request),
        )


class OurCompanyFilter(admin.SimpleListFilter):
    title, parameter_name = "our company", "entity"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(each.id), each.name) for each in queries.parties().filter(is_own=True)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(entity=queries.by_id(self.value())) if self.value() else queryset
