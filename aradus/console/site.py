from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, reverse
from django_htmx.http import HttpResponseClientRefresh
from unfold.sites import UnfoldAdminSite

from aradus.console.navigation import FOLDED, GROUPS, menu
from aradus.tenancy.actors import Actor, Role


class Console(UnfoldAdminSite):
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return Actor.from_request(request) is not None

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Less the stock pages that reach any table's row, show tables with no tenant, or do allauth's job."""
        unwanted = (
            "r/",
            "autocomplete/",
            "auth/",
            "django_q/",
            "account/",
            "mfa/",
            "socialaccount/",
            "password_",
        )
        return [each for each in super().get_urls() if not str(each.pattern).startswith(unwanted)]

    def admin_view(self, view: Callable[..., HttpResponse], cacheable: bool = False) -> Callable[..., Any]:
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def for_members(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            # HTMX would swap the sign-in page into a fragment.
            if "HX-Request" in request.headers and not self.has_permission(request):
                return HttpResponseClientRefresh()
            # The admin hands its filters to PostgreSQL as they come, and that takes no NUL.
            if "%00" in request.META.get("QUERY_STRING", ""):
                raise BadRequest
            return guarded(request, *args, **kwargs)

        return for_members

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        only_approves = Actor.from_request(request).role == Role.APPROVER
        return redirect(menu["Approvals" if only_approves else "Inbox"].view)

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:index")

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The menu replaces the admin's list of apps, which is costly to build for every page."""
        return []

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        actor = Actor.from_request(request)
        groups: dict[str, list[dict[str, Any]]] = {title: [] for title in GROUPS}
        for item in sorted(menu, key=lambda each: each.position):
            if item.right is None or actor.may(item.right):
                link = reverse(item.view)
                entry = {"title": item.name, "icon": item.icon, "link": link}
                groups[item.group].append(entry | {"active": request.path.startswith(link)})
        return [
            {
                "title": title,
                "items": items,
                "is_open": title != FOLDED or any(each["active"] for each in items),
            }
            for title, items in groups.items()
        ]
