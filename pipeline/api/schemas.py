"""Serves the document schemas, and builds the OpenAPI description of a result from them."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from pipeline.api.results import WITH_STATUS
from pipeline.catalog import queries as catalog
from pipeline.reading import schemas

RESULT = {"$ref": "#/components/schemas/Extraction"}
OTHER_DATA = "Empty until the file is read. With fields that you added, see `/v1/schemas/{schema_id}`."
TEXT = {"type": ["string", "null"]}
FIELD = {
    "type": "object",
    "required": ["value", "confidence", "page", "bbox", "source_text", "flagged", "reasons"],
    "properties": {
        "value": {},
        "confidence": {"type": "number"},
        "page": {"type": ["integer", "null"]},
        "bbox": {
            "type": ["array", "null"],
            "items": {"type": "number"},
            "description": "Left, top, right and bottom, as fractions of the upright page.",
        },
        "source_text": TEXT,
        "flagged": {"type": "boolean"},
        "reasons": {"type": "array", "items": {"type": "string"}},
        "alternatives": {"type": "array", "items": {"type": "object"}},
        "decided_by": {"type": ["object", "null"]},
    },
}


@extend_schema(
    responses={200: {"type": "object"}},
)
@api_view()
def schema(request: Request, schema_id: str) -> Response:
    """The JSON Schema of a result's `data`, by the result's `schema_id`."""
    found = schemas.load(schema_id) if schema_id in schemas.SCHEMA_IDS else catalog.schema(schema_id)
    if found is None:
        raise Http404
    return Response(found)


def describe(result: dict[str, Any], **generator: Any) -> dict[str, Any]:
    components = result["components"]["schemas"]
    for schema_id in schemas.SCHEMA_IDS:
        components[schema_id] = _rebased(schemas.load(schema_id), f"#/components/schemas/{schema_id}")
    shapes = [{"$ref": f"#/components/schemas/{schema_id}"} for schema_id in schemas.SCHEMA_IDS]
    components["Extraction"] = {
        "type": "object",
        "required": ["extraction_id", "file", "status", "data", "fields", "review_url"],
        "properties": {
            "extraction_id": {"type": "string", "format": "uuid"},
            "file": {"type": "string"},
            "pages": {"type": ["array", "null"], "items": {"type": "integer"}},
            "status": {"enum": list(WITH_STATUS)},
            **dict.fromkeys(
                ("document_type", "schema_id", "model", "prompt_version", "error", "error_code"), TEXT
            ),
            "data": {"anyOf": [*shapes, {"type": "object", "description": OTHER_DATA}]},
            "fields": {"type": "object", "additionalProperties": FIELD},
            "review_url": {"type": "string", "format": "uri"},
            "records": {"type": "array", "items": {"type": "object"}},
            "other_documents": {"type": "array", "items": {"type": "string", "format": "uuid"}},
        },
    }
    return result


def _rebased(node: Any, base: str) -> Any:
    if not isinstance(node, dict):
        return node
    return {key: base + value[1:] if key == "$ref" else _rebased(value, base) for key, value in node.items()}
