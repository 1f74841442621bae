import sys

from django.contrib import admin
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from aradus.api import problems
from aradus.connectors import webhooks
from aradus.console import home, search
from aradus.errors import StorageDown
from aradus.tenancy import views

urlpatterns = [
    path("home/", admin.site.admin_view(home.show), name="home"),
    path("search/", admin.site.admin_view(search.show), name="search"),
    path("", include("aradus.signin.urls")),
    path("sign-in/<str:secret>", views.sign_in, name="sign_in"),
    path("join/<str:secret>", views.join, name="join"),
    path("hooks/<str:key>", webhooks.answer, name="webhook"),
    path("hooks/mail/", include("pipeline.channels.webhooks")),
    path("connections/", include("aradus.connectors.screens")),
    path("", include("aradus.webhooks.urls")),
    path("organizations/", admin.site.admin_view(views.choose_organization)),
    path("v1/openapi.json", SpectacularJSONAPIView.as_view()),
    path("v1/", include("identity.api")),
    path("v1/", include("pipeline.api.urls")),
    path("v1/", include("commercial.api")),
    path("v1/", include("settlement.api.urls")),
    path("", include("settlement.console.urls")),
    path("", include("logistics.urls")),
    path("", include("pipeline.linking.screen")),
    path("policies/", include("aradus.policies.screens")),
    path("document-types/", include("pipeline.catalog.screens")),
    path("", include("settlement.statements.urls")),
    path("", include("erp.urls")),
    path("", admin.site.urls),
]


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/v1/"):
        return problems.not_found()
    return _page(request, 404, "Not found", "There is nothing at this address in your organization.")


def handler403(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, "Not allowed", "Your role does not allow this. An admin can change it.")


def handler500(request: HttpRequest) -> HttpResponse:
    status, code, cause = 500, "server_error", "Something went wrong on our side."
    if isinstance(sys.exception(), StorageDown | OperationalError | InterfaceError):
        status, code, cause = 503, "unavailable", "The database or the files cannot be reached just now."
    detail = f"{cause} It is safe to try again."
    if request.path.startswith("/v1/"):
        return problems.problem(status, code, detail)
    return _page(request, status, "Server error", detail)


def _page(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    return render(None, "console/error.html", {"title": title, "detail": detail}, status=status)
