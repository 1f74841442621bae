from collections.abc import Callable

from django import forms

from aradus.errors import Refused


def submitted(form: forms.Form, operation: Callable[[], object]) -> bool:
    """Runs the operation if the form is valid. A refusal is shown on the form, which keeps what was typed."""
    if form.is_valid():
        try:
            operation()
            return True
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return False
