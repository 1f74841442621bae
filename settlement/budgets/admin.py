from decimal import Decimal
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse

from aradus import money
from aradus.console.forms import fill
from aradus.console.pages import RecordAdmin, attempt, page
from aradus.records import audit
from aradus.tenancy.actors import Actor
from settlement.budgets import console, planning, queries
from settlement.budgets.models import Budget


class BudgetForm(forms.Form):
    name = forms.CharField(max_length=200)
    is_open = forms.BooleanField(label="Open for more bills", initial=True, required=False)


class NewBudgetForm(forms.Form):
    name = forms.CharField(max_length=200)
    currency = forms.ChoiceField(choices=[("", ""), *money.CHOICES])


class LineForm(forms.Form):
    description = forms.CharField(max_length=500)
    planned = forms.DecimalField(label="Planned amount, including tax", **money.PRECISION)


@admin.register(Budget)
class BudgetAdmin(RecordAdmin):
    list_display = ("name", "planned", "billed", "left", "is_open")
    list_filter = ("is_open",)
    search_fields = ("name",)
    ordering = ("name",)
    change_list_template = "console/list_with_new.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Budget]:
        return queries.budgets()

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            *super().get_urls(),
            path("new/", guarded(self.edit), name="settlement_budget_new"),
            path("bills/<uuid:pk>/", guarded(console.edit), name="itemise_bill"),
            self.row_path("edit/", self.edit, "edit_budget"),
            self.row_path("lines/new/", self.edit_line, "edit_budget_line"),
            self.row_path("lines/<uuid:line_id>/", self.edit_line, "edit_budget_line"),
            self.action_path("lines/<uuid:line_id>/delete/", self.delete_line, "delete_budget_line"),
        ]

    def planned(self, budget: Any) -> str:
        return money.display(budget.planned, budget.currency)

    def billed(self, budget: Any) -> str:
        return money.display(budget.billed, budget.currency)

    def left(self, budget: Any) -> str:
        return money.display(budget.left, budget.currency)

    def detail(self, request: HttpRequest, row: Budget) -> HttpResponse:
        context: dict[str, Any] = {
            "lines": queries.lines().filter(budget=row),
            "history": audit.history(row.id).reverse()[:20],
        }
        return page(request, "budgets/budget.html", row.name, budget=row, **context)

    def edit(self, request: HttpRequest, row: Budget | None = None) -> HttpResponse:
        def save(**values: Any) -> Budget:
            return planning.save_budget(row=row, **values)

        if row:
            return fill(
                request, row.name, BudgetForm, save, initial={"name": row.name, "is_open": row.is_open}
            )
        return fill(request, "New budget", NewBudgetForm, save)

    def edit_line(self, request: HttpRequest, row: Budget, line_id: UUID | None = None) -> HttpResponse:
        def save(**values: Any) -> Budget:
            planning.save_line(budget=row, row=line, **values)
            return row

        line = get_object_or_404(row.lines, pk=line_id) if line_id else None
        if line is None:
            return fill(request, f"New line in {row}", LineForm, save)
        initial = {
            "description": line.description,
            "planned": Decimal(money.plain(line.planned, row.currency)),
        }
        deleting = reverse("admin:delete_budget_line", args=[row.id, line.id])
        return fill(request, f"{row}: {line}", LineForm, save, initial=initial, deleting=deleting)

    def delete_line(self, request: HttpRequest, row: Budget, line_id: UUID) -> HttpResponse:
        actor, line = Actor.from_request(request), get_object_or_404(row.lines, pk=line_id)
        attempt(request, lambda: planning.delete_line(actor=actor, line=line), "Deleted.")
        return redirect(row)
