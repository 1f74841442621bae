from django.core.exceptions import ValidationError
from django.db.models import Model

from aradus.errors import invalid


def require_valid(row: Model) -> None:
    """Lengths and formats, as the model states them."""
    try:
        row.clean_fields([each.name for each in row._meta.fields if each.is_relation or not each.editable])
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise invalid(field, f"{field}: {messages[0]}") from error
