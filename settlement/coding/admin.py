"""The lists and forms of codes and coding rules."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from aradus.console.forms import fill
from aradus.console.pages import RecordAdmin, attempt
from aradus.policies.forms import SearchSelect
from aradus.tenancy.actors import Actor, Right
from identity import queries as identity
from identity.models import Party
from settlement.coding import chart
from settlement.coding.models import Code, CodingRule
from settlement.coding.proposing import KINDS


def _company() -> forms.Field:
    ours = Party.objects.filter(is_own=True, merged_into=None)
    return forms.ModelChoiceField(ours, label="Our company", required=False, empty_label="All of them")


def _percent(label: str) -> forms.Field:
    return forms.DecimalField(label=label, min_value=0, max_value=100, decimal_places=4, required=False)


class CodeForm(forms.Form):
    code = forms.CharField(max_length=50)
    name = forms.CharField(max_length=200, required=False)
    rate = _percent("Rate in percent, for a tax code")
    is_active = forms.BooleanField(label="In use", initial=True, required=False)


class NewCodeForm(CodeForm):
    kind = forms.ChoiceField(choices=Code.Kind)
    field_order = ["kind"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["entity"] = _company()


class RuleForm(forms.Form):
    counterparty = forms.CharField(label="Supplier", required=False, widget=SearchSelect("counterparty_id"))
    contains = forms.CharField(label="The line's text or SKU contains", max_length=100, required=False)
    tax_rate = _percent("The line's tax rate is")
    account = forms.CharField(label="Then its ledger account is", required=False, help_text="Type the code.")
    tax_code = forms.CharField(label="Its tax code is", required=False)
    cost_centre = forms.CharField(label="Its cost centre is", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields = {"entity": _company(), **self.fields}

    def clean_counterparty(self) -> Party | None:
        given = self.cleaned_data["counterparty"]
        party = identity.by_id(given) if given else None
        if given and party is None:
            raise forms.ValidationError("Choose a known supplier.")
        return party


class SettingsAdmin(RecordAdmin):
    """A list whose rows open as forms."""

    right = Right.ADMINISTER
    change_list_template = "console/list_with_new.html"

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_new"
        return [*super().get_urls(), path("new/", self.admin_site.admin_view(self.detail), name=name)]

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")


@admin.register(Code)
class CodeAdmin(SettingsAdmin):
    list_display = ("code", "name", "kind", "percent", "entity", "is_active")
    list_filter = ("kind", "is_active")
    list_select_related = ("entity",)
    search_fields = ("code", "name")
    ordering = ("code",)

    @admin.display(description="Rate", ordering="rate")
    def percent(self, code: Code) -> str:
        return "" if code.rate is None else f"{code.rate.normalize():f}"

    def detail(self, request: HttpRequest, row: Code | None = None) -> HttpResponse:
        def save(**values: Any) -> str:
            chart.save_code(row=row, **values)
            return self.list_url

        title, form = (f"{row.get_kind_display()} {row.code}", CodeForm) if row else ("New code", NewCodeForm)
        return fill(request, title, form, save, initial={**vars(row)} if row else None, right=self.right)


@admin.register(CodingRule)
class CodingRuleAdmin(SettingsAdmin):
    list_display = ("conditions", *KINDS)

    def get_queryset(self, request: HttpRequest) -> QuerySet[CodingRule]:
        return CodingRule.objects.select_related("entity", "counterparty", *KINDS)

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.action_path("delete/", self.delete, "delete_coding_rule")]

    def detail(self, request: HttpRequest, row: CodingRule | None = None) -> HttpResponse:
        def save(**values: Any) -> str:
            chart.save_rule(row=row, **values)
            return self.list_url

        initial: dict[str, Any] = request.GET.dict()
        if row:
            initial = vars(row) | {"entity": row.entity_id, "counterparty": row.counterparty_id}
            initial |= {kind: code.code for kind in KINDS if (code := getattr(row, kind))}
        deleting = reverse("admin:delete_coding_rule", args=[row.id]) if row else ""
        return fill(
            request, "Coding rule", RuleForm, save, initial=initial, right=self.right, deleting=deleting
        )

    def delete(self, request: HttpRequest, row: CodingRule) -> HttpResponse:
        attempt(request, lambda: chart.delete_rule(actor=Actor.from_request(request), rule=row), "Deleted.")
        return redirect(self.list_url)
