"""The home page: a checklist until the organization is set up, and the apps' panels about the organization."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse

from aradus.console import panels
from aradus.console.pages import page
from aradus.registry import Registry
from aradus.tenancy.actors import Actor, Right


@dataclass(frozen=True)
class FirstStep:
    name: str
    view: str
    is_done: Callable[[], bool]
    position: int


first_steps = Registry[FirstStep]()


class Bar(NamedTuple):
    label: str
    text: str
    height: int
    """In percent."""


def bars(values: Sequence[tuple[str, Decimal | float, str]], top: float | None = None) -> list[Bar]:
    """For console/_bars.html, from each bar's label, value and text."""
    tallest = top or max((float(value) for _, value, _ in values), default=0)
    return [
        Bar(label, text, round(100 * max(float(value), 0) / (tallest or 1))) for label, value, text in values
    ]


def show(request: HttpRequest) -> HttpResponse:
    is_admin = Actor.from_request(request).may(Right.ADMINISTER)
    steps = [
        (step, step.is_done()) for step in sorted(first_steps, key=lambda each: each.position) if is_admin
    ]
    return page(
        request,
        "console/home.html",
        "Home",
        steps=[] if all(done for _, done in steps) else steps,
        panels=panels.rendered(request, vars(request)["organization"]),
    )
