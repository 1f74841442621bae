"""Reads the JSON that the review screen's scripts post. Anything of another shape is a bad request."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import BadRequest
from django.http import QueryDict

from pipeline.documents.models import Document
from pipeline.review.places import Pointed
from pipeline.review.pointing import Place


@contextmanager
def well_formed() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise BadRequest("This is not what the review screen posts.") from error


def data(form: QueryDict, name: str) -> dict[str, Any]:
    with well_formed():
        return dict(json.loads(form.get(name, "{}")))


def place(document: Document, given: Any) -> Place:
    with well_formed():
        page, (left, top, right, bottom) = given
        on_page = 0 <= left <= right <= 1 and 0 <= top <= bottom <= 1
        if not on_page or page not in range(document.first_page, document.last_page + 1):
            raise ValueError(given)
        return Place(int(page), (left, top, right, bottom))


def pointed(document: Document, form: QueryDict, entered: dict[str, Any]) -> dict[str, Pointed]:
    """A table's places go row by row with its values. The screen posts no empty rows."""
    places: dict[str, Pointed] = {}
    with well_formed():
        for name, given in data(form, "places").items():
            if isinstance(entered[name], list):
                rows = zip(given, entered[name], strict=True)
                places[name] = [{key: place(document, at[key]) for key in at if row[key]} for at, row in rows]
            else:
                places[name] = place(document, given)
    return places
