"""The one search box. Each app registers what it can find."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse

from aradus.console.pages import page
from aradus.registry import Registry

SHOWN = 20
LONGEST_QUERY = 200


class Hit(NamedTuple):
    title: str
    url: str
    detail: str = ""
    amount: str = ""


@dataclass(frozen=True)
class SearchSource:
    name: str
    find: Callable[[str, int], Iterable[Hit]]
    """Given the text, and how many hits are wanted at most."""


search_sources = Registry[SearchSource]()


def show(request: HttpRequest) -> HttpResponse:
    text = "".join(filter(str.isprintable, request.GET.get("q", "")))[:LONGEST_QUERY].strip()
    found = {source.name: list(source.find(text, SHOWN + 1)) for source in search_sources} if text else {}
    groups = [(name, hits[:SHOWN], len(hits) > SHOWN) for name, hits in found.items() if hits]
    return page(request, "console/search.html", "Search", searched=text, groups=groups)
