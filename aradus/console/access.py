from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from aradus.tenancy.actors import Actor, Right


def allowed(request: HttpRequest, right: Right) -> Actor:
    """Who asks for a page that takes this right. Anyone without it gets the 403 page."""
    if not (actor := Actor.from_request(request)).may(right):
        raise PermissionDenied
    return actor


def for_admins(view: Callable[..., HttpResponse]) -> Callable[..., Any]:
    """Guards a settings page that belongs to no model's admin."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        allowed(request, Right.ADMINISTER)
        return view(request, **kwargs)

    return admin.site.admin_view(guarded)
