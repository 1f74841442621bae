from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from aradus.console.access import allowed
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.tenancy.actors import Right
from aradus.tenancy.tables import TenantModel


def submitted(form: forms.Form, operation: Callable[[], object]) -> bool:
    """Runs the operation if the form is valid. A refusal is shown on the form, which keeps what was typed."""
    if form.is_valid():
        try:
            operation()
            return True
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return False


def fill(
    request: HttpRequest,
    title: str,
    form_class: type[forms.Form],
    save: Callable[..., TenantModel | str],
    *,
    initial: dict[str, Any] | None = None,
    right: Right = Right.REVIEW,
    deleting: str = "",
) -> HttpResponse:
    """Shows a form. Once it is valid, `save` gets the actor and its values, and gives the row or URL to go to."""
    actor = allowed(request, right)
    form = form_class(request.POST if request.method == "POST" else None, initial=initial, label_suffix="")
    if form.is_valid():
        try:
            onward = save(actor=actor, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(next((name for name in refusal.fields if name in form.fields), None), str(refusal))
        else:
            messages.success(request, "Saved.")
            return redirect(onward)
    return page(request, "console/form.html", title, form=form, deleting=deleting)


def number(text: str) -> int | None:
    return int(text[:9]) if text.isdecimal() else None
