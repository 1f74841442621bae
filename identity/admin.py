from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from aradus.console import panels
from aradus.console.pages import RecordAdmin, page
from aradus.records import audit
from identity import queries
from identity.models import Party


@admin.register(Party)
class PartyAdmin(RecordAdmin):
    list_display = ("name", "role", "tax_id", "country")
    search_fields = ("name",)
    ordering = ("name_key",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Party]:
        return queries.parties().prefetch_related("roles", "identifiers").order_by("name_key")

    def role(self, party: Party) -> str:
        roles = [each.get_role_display() for each in party.roles.all()]
        return ", ".join(["Our company", *roles] if party.is_own else roles)

    def tax_id(self, party: Party) -> str:
        return ", ".join(party.tax_ids)

    def detail(self, request: HttpRequest, row: Party) -> HttpResponse:
        return page(
            request,
            "identity/party.html",
            row.name,
            party=row,
            role=self.role(row),
            panels=panels.rendered(request, row),
            history=audit.history(row.id),
        )
