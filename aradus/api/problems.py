"""Every error under /v1 is an RFC 9457 problem with a stable `code`."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.core.exceptions import ValidationError as MalformedValue
from django.http import Http404, JsonResponse
from rest_framework.exceptions import APIException, ValidationError

from aradus.errors import Refused

MEDIA_TYPE = "application/problem+json"
SCHEMA = {
    "type": "object",
    "required": ["title", "status", "code", "detail"],
    "properties": {
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string"},
        "detail": {"type": "string"},
        "fields": {"type": "object", "additionalProperties": {"type": "string"}},
    },
}


def problem(
    status: int, code: str, detail: str, fields: dict[str, str] | None = None, **more: Any
) -> JsonResponse:
    body = {"title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail, **more}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse(
        body | ({"fields": fields} if fields else {}), status=status, content_type=MEDIA_TYPE, headers=headers
    )


def not_found() -> JsonResponse:
    return problem(404, "not_found", "There is nothing at this address.")


def from_exception(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    if isinstance(error, Refused):
        return problem(error.status, error.code, str(error), error.fields, **error.details)
    if isinstance(error, Http404):
        return not_found()
    if isinstance(error, ValidationError):
        details = error.detail if isinstance(error.detail, dict) else {"body": error.detail}
        fields = {str(name): _sentence(detail) for name, detail in details.items()}
        return problem(400, "invalid", " ".join(f"{name}: {text}" for name, text in fields.items()), fields)
    if isinstance(error, APIException):
        return problem(error.status_code, error.default_code, str(error.detail))
    if isinstance(error, SuspiciousOperation | MalformedValue | RecursionError):
        return problem(400, "invalid", "The request is malformed, too large or nested too deeply.")
    return None


def _sentence(detail: Any) -> str:
    if isinstance(detail, dict | list):
        return " ".join(map(_sentence, detail.values() if isinstance(detail, dict) else detail))
    return str(detail)


def describe(result: dict[str, Any], **generator: Any) -> dict[str, Any]:
    """Adds the error responses to every operation in the OpenAPI description."""
    result["components"]["schemas"]["Problem"] = SCHEMA
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"] |= {
                "4XX": {"description": "The request was refused.", "content": content},
                "5XX": {"description": "Aradus, or a system that it calls, failed.", "content": content},
            }
    return result
