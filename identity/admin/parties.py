from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from aradus.console import panels
from aradus.console.access import allowed
from aradus.console.forms import fill
from aradus.console.pages import attempt, page
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity import aliases, choosing, operations, queries
from identity.admin import forms
from identity.admin.frame import MasterAdmin
from identity.models import Contact, Party
from identity.reference import countries
from identity.resolution import Mention, resolve

TABS: dict[str, dict[str, Any]] = {
    "All": {},
    "Suppliers": {"roles__role": "supplier"},
    "Customers": {"roles__role": "customer"},
    "Our companies": {"is_own": True},
}


@admin.register(Party)
class PartyAdmin(MasterAdmin):
    template = "identity/parties.html"
    list_display = ("name", "role", "tax_id", "country")

    def role(self, party: Party) -> str:
        return ", ".join(party.role_names)

    def tax_id(self, party: Party) -> str:
        return ", ".join(party.tax_ids)

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            path("find/", self.admin_site.admin_view(choosing.find), name="find_party"),
            self.row_path("merge/", self.merge, "merge_party"),
            self.row_path("contacts/new/", self.contact, "new_contact"),
            self.row_path("contacts/<uuid:contact_id>/", self.contact, "edit_contact"),
            self.action_path("contacts/<uuid:contact_id>/remove/", self.remove_contact, "remove_contact"),
            self.row_path("accounts/new/", self.account, "new_account"),
            self.action_path("accounts/<uuid:account_id>/retire/", self.retire_account, "retire_account"),
        ]

    def found(self, request: HttpRequest, text: str) -> QuerySet[Party]:
        parties = queries.search(text) if text else queries.parties().order_by("name_key")
        return parties.filter(**TABS.get(request.GET.get("tab", ""), {})).prefetch_related(
            "roles", "identifiers"
        )

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"title": "Parties", "tabs": list(TABS)}

    def detail(self, request: HttpRequest, row: Party) -> HttpResponse:
        if row.merged_into:
            return redirect(row.merged_into)
        duplicates = Party.objects.filter(merged_into=row).values_list("id", flat=True)
        return page(
            request,
            "identity/party.html",
            row.name,
            party=row,
            country=countries.names().get(row.country),
            accounts=queries.bank_accounts(row),
            contacts=row.contacts.order_by("id"),
            aliases=aliases.live().filter(party=row).order_by("id"),
            panels=panels.rendered(request, row),
            history=audit.history(row.id, *duplicates),
        )

    def edit(self, request: HttpRequest, row: Party | None = None) -> HttpResponse:
        if row is None:
            return fill(
                request, "New party", forms.PartyForm, lambda **values: operations.add_party(**values)
            )
        return fill(
            request,
            f"Edit {row.name}",
            forms.PartyForm,
            lambda **values: operations.edit_party(party=row, **values),
            initial=vars(row) | {"tax_ids": row.tax_ids, "roles": [each.role for each in row.roles.all()]},
        )

    def merge(self, request: HttpRequest, row: Party) -> HttpResponse:
        actor, text = allowed(request, Right.ADMINISTER), request.GET.get("q", "")
        into = queries.by_id(request.POST.get("into"))
        if into and attempt(
            request,
            lambda: operations.merge_parties(actor=actor, party=row, into=into),
            f"Merged {row.name}.",
        ):
            return redirect(into)
        if text:
            others = list(queries.search(text).exclude(id=row.id).prefetch_related("identifiers")[:10])
        else:
            found = resolve(Mention(row.name, *row.tax_ids[:1]), exclude=[row.id])
            others = [each.record for each in found.candidates]
        return page(request, "identity/merge.html", f"Merge {row.name}", party=row, others=others)

    def contact(self, request: HttpRequest, row: Party, contact_id: UUID | None = None) -> HttpResponse:
        contact = get_object_or_404(row.contacts, id=contact_id) if contact_id else Contact(party=row)
        return fill(
            request,
            f"Contact at {row.name}",
            forms.ContactForm,
            lambda **values: operations.save_contact(contact=contact, **values).party,
            initial=dict(vars(contact)),
        )

    def remove_contact(self, request: HttpRequest, row: Party, contact_id: UUID) -> HttpResponse:
        actor, contact = Actor.from_request(request), get_object_or_404(row.contacts, id=contact_id)
        attempt(request, lambda: operations.remove_contact(actor=actor, contact=contact), "Removed.")
        return redirect(row)

    def account(self, request: HttpRequest, row: Party) -> HttpResponse:
        return fill(
            request,
            f"Verified account of {row.name}",
            forms.AccountForm,
            lambda **values: operations.enter_bank_account(party=row, **values).party,
            right=Right.ADMINISTER,
        )

    def retire_account(self, request: HttpRequest, row: Party, account_id: UUID) -> HttpResponse:
        actor, account = Actor.from_request(request), get_object_or_404(row.bank_accounts, id=account_id)
        attempt(request, lambda: operations.retire_bank_account(actor=actor, account=account), "Retired.")
        return redirect(row)
