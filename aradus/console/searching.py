"""A list with too many choices to show: a search box beside it fills it."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString


def beside(select: SafeString, select_id: str, url: str, label: str) -> SafeString:
    context = {"select": select, "id": select_id, "url": url, "label": label}
    return render_to_string("console/_search_select.html", context)


def options(request: HttpRequest, find: Callable[[str], Mapping[Any, str]], *, blank: str) -> HttpResponse:
    text = "".join(filter(str.isprintable, request.GET.get("q", ""))).strip()
    return render(
        request, "console/_found.html", {"text": text, "found": find(text) if text else {}, "blank": blank}
    )
