from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from aradus.console.pages import RecordAdmin, attempt, page
from aradus.imports import admin as imports  # noqa: F401
from aradus.outbox import worker
from aradus.outbox.models import Dispatch
from aradus.tenancy import admin as members  # noqa: F401
from aradus.tenancy.actors import Actor, Right


@admin.register(Dispatch)
class DispatchAdmin(RecordAdmin):
    right = Right.REVIEW
    list_display = ("subscriber", "status", "attempts", "cause", "created_at")
    list_filter = ("status",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dispatch]:
        return Dispatch.objects.exclude(status=Dispatch.Status.DONE).order_by("-id")

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.action_path("retry/", self.retry, "retry_dispatch")]

    def detail(self, request: HttpRequest, row: Dispatch) -> HttpResponse:
        return page(request, "console/dispatch.html", row.subscriber, dispatch=row)

    def retry(self, request: HttpRequest, row: Dispatch) -> HttpResponse:
        attempt(
            request, lambda: worker.retry(actor=Actor.from_request(request), dispatch=row), "Trying again."
        )
        return redirect("admin:aradus_dispatch_changelist")
