"""The base of every console page."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, re_path
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from aradus.errors import Refused
from aradus.exports import lists
from aradus.imports.kinds import import_kinds
from aradus.tenancy.actors import Actor, Right


def page(
    request: HttpRequest, template: str, title: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    frame = admin.site.each_context(request)
    return TemplateResponse(request, template, {**frame, "title": title, **context}, status=status)


def attempt(request: HttpRequest, operation: Callable[[], object], done: str) -> bool:
    """Runs an operation, and tells the user on the next page how it went."""
    try:
        operation()
    except Refused as refusal:
        messages.error(request, str(refusal))
        return False
    messages.success(request, done)
    return True


class RecordAdmin(ModelAdmin):
    """The admin's list, and a page of our own for each row. Nothing is written except by an operation.

    Because the admin's own forms never save, its tenantless LogEntry table stays empty.
    """

    right: Right | None = None
    actions = None
    ordering = ("-id",)
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def detail(self, request: HttpRequest, row: Any) -> HttpResponse:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name=f"{name}_changelist"),
            re_path(r"^export\.(csv|xlsx)$", self.admin_site.admin_view(self.export), name=f"{name}_export"),
            self.row_path("", self.detail, f"{name}_change"),
        ]

    def row_path(self, route: str, view: Callable[..., Any], name: str, **options: bool) -> URLPattern:
        """A URL under one row. The view is given the row; another organization's answers 404."""

        def with_row(request: HttpRequest, pk: UUID, **kwargs: Any) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return view(request, get_object_or_404(self.get_queryset(request), pk=pk), **kwargs)

        return path(f"<uuid:pk>/{route}", self.admin_site.admin_view(with_row, **options), name=name)

    def action_path(self, route: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
        return self.row_path(route, require_POST(view), name)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        title = str(self.opts.verbose_name_plural).capitalize()
        context = {"title": title, "importable": self.importable(request), **(extra_context or {})}
        return super().changelist_view(request, context)

    def importable(self, request: HttpRequest) -> list[str]:
        actor, model = Actor.from_request(request), self.opts.label_lower
        return [each.name for each in import_kinds if each.model == model and actor.may(each.right)]

    def listed(self, request: HttpRequest) -> QuerySet[Any]:
        """Every page of the list, as it is filtered, searched and sorted."""
        return self.get_changelist_instance(request).queryset

    def export(self, request: HttpRequest, suffix: str) -> HttpResponseBase:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            return lists.download(self, self.get_list_display(request), self.listed(request), suffix)
        except IncorrectLookupParameters:
            messages.error(request, "Nothing was exported, because the list has no such filter.")
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.right is None or Actor.from_request(request).may(self.right)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
