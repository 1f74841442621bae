from datetime import date
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from aradus.console.forms import fill
from aradus.console.pages import attempt, page
from aradus.tenancy.actors import Actor
from identity import aliases, operations
from identity.admin.forms import AliasForm, EndForm
from identity.admin.frame import MasterAdmin
from identity.models import Alias
from identity.resolution.lookup import meaning


@admin.register(Alias)
class AliasAdmin(MasterAdmin):
    template = "identity/aliases.html"
    list_display = ("text", "kind", "means", "counterparty", "is_sku", "effective_from", "effective_until")

    def means(self, alias: Alias) -> str:
        return str(alias.party or alias.product or alias.code)

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.action_path("retire/", self.retire, "retire_alias")]

    def found(self, request: HttpRequest, text: str) -> QuerySet[Alias]:
        return (aliases.search(text) if text else aliases.live()).order_by("-id")

    def detail(self, request: HttpRequest, row: Alias) -> HttpResponse:
        return page(request, "identity/alias.html", row.text, alias=row, meaning=meaning(row))

    def edit(self, request: HttpRequest, row: Alias | None = None) -> HttpResponse:
        """Decisions point to an alias, so all that can change is its last day."""

        def add(**values: Any) -> Alias:
            alias = operations.enter_alias(**values)
            if alias.is_contested:
                messages.warning(
                    request, "That spelling already means something else. The inbox asks which holds."
                )
            return alias

        def end(actor: Actor, effective_until: date) -> Alias:
            assert row is not None
            return operations.end_alias(actor=actor, alias=row, last_day=effective_until)

        if row:
            return fill(request, f"End “{row}”", EndForm, end)
        return fill(request, "New alias", AliasForm, add, initial=request.GET.dict())

    def retire(self, request: HttpRequest, row: Alias) -> HttpResponse:
        attempt(
            request, lambda: operations.retire_alias(actor=Actor.from_request(request), alias=row), "Removed."
        )
        return redirect("admin:identity_alias_changelist")
