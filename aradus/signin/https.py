"""Aradus itself speaks plain HTTP: to the proxy that serves an https ARADUS_URL, and to its own machine."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def behind_proxy(get_response: View) -> View:
    """Only what the proxy marks as http is redirected. Else a proxy that marks nothing would loop for ever."""
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        host = request.META.get("HTTP_HOST", "")
        is_local = host.rpartition(":")[0] in settings.LOCAL_HOSTS
        # A form of our own on this machine, which the CSRF check would now take for another site's.
        if is_local and request.META.get("HTTP_ORIGIN") == f"http://{host}":
            request.META["HTTP_ORIGIN"] = f"https://{host}"
        return get_response(request)

    return middleware
