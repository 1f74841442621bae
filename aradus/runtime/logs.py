"""The log: one JSON object a line, with ids and never with business text, since it has no tenant."""

import logging
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django_rls.context import get_active_rls_context
from pythonjsonlogger.json import JsonFormatter

from aradus.errors import StartupError

OURS = ("erp", "settlement", "logistics", "commercial", "pipeline", "intake", "identity", "aradus")
# Django-Q's messages tell of processes and, once `clusters.py` has cut it down, of a task's failure.
TRUSTED = (*OURS, "django-q")

_about: ContextVar[dict[str, Any]] = ContextVar("about")


def configuration(level: str) -> dict[str, Any]:
    if level.upper() not in ("INFO", "WARNING", "ERROR"):
        raise StartupError("ARADUS_LOG_LEVEL must be info, warning or error.")
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": {"()": Lines}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            **{package: {"level": level.upper()} for package in OURS},
            "django": {"handlers": [], "level": "ERROR"},
            "django.request": {"filters": [_is_no_probe]},
        },
    }


@contextmanager
def about(**ids: Any) -> Iterator[None]:
    """Adds these to every line that is logged inside."""
    token = _about.set(ids)
    try:
        yield
    finally:
        _about.reset(token)


class Lines(JsonFormatter):
    def __init__(self) -> None:
        renamed = {"levelname": "level", "name": "logger"}
        super().__init__(["levelname", "name", "message"], rename_fields=renamed, timestamp="time")
        logging.captureWarnings(True)

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "organization": get_active_rls_context().get("tenant_id"),
            **_about.get({}),
            "seconds": getattr(record, "seconds", None),
            **_request(record),
            **_error(record),
        }
        bare = {name: getattr(record, name) for name in ("name", "levelname", "created")}
        known = {name: value for name, value in fields.items() if value not in (None, "")}
        return super().format(logging.makeLogRecord({**bare, "msg": _message(record), **known}))


def _message(record: logging.LogRecord) -> str:
    """A library may quote an address with a token in it, or a file: only its wording and numbers pass."""
    if record.name.partition(".")[0] in TRUSTED:
        return record.getMessage()
    if record.name == "django.request":
        return "A request failed."
    if record.args and isinstance(record.args, tuple):
        shown = (str(each) if isinstance(each, int | float) else "…" for each in record.args)
        return re.sub(r"%[-.\d]*[a-z]", lambda _: next(shown, "…"), str(record.msg))
    return f"A message from {record.filename}, line {record.lineno}, is withheld."


def _request(record: logging.LogRecord) -> dict[str, Any]:
    request = getattr(record, "request", None)
    route = getattr(getattr(request, "resolver_match", None), "route", None)
    return {
        "method": getattr(request, "method", None),
        "route": route,
        "status": getattr(record, "status_code", None),
    }


def _error(record: logging.LogRecord) -> dict[str, Any]:
    """Its message may quote a document, so it is told by its type and its stack."""
    if not record.exc_info or not (error := record.exc_info[1]):
        return {}
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": type(error).__name__, "stack": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}


def _is_no_probe(record: logging.LogRecord) -> bool:
    """A load balancer asks every few seconds, and the supervisor has already said what is down."""
    return getattr(getattr(record, "request", None), "path", "") != "/healthz"
