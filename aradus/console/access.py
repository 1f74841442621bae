from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from aradus.tenancy.actors import Actor, Right


def for_admins(view: Callable[..., HttpResponse]) -> Callable[..., Any]:
    """Guards a settings page that belongs to no model's admin."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not Actor.from_request(request).may(Right.ADMINISTER):
            raise PermissionDenied
        return view(request, **kwargs)

    return admin.site.admin_view(guarded)
