from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html

from aradus import money
from aradus.console import panels
from aradus.console.access import allowed
from aradus.console.forms import number, submitted
from aradus.console.pages import RecordAdmin, attempt, page
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from commercial import forms, operations, queries, terms
from commercial.models import Order
from identity import queries as identity
from identity.admin.frame import OurCompanyFilter
from pipeline.inbox.models import WorkItem
from pipeline.records import queries as records
from pipeline.review import provenance
from pipeline.runs.case import Case

Kind = Order.Kind
NEXT = {earlier: kind for kind, earlier in forms.FOLLOWS.items()}
FIXED = ("side", "counterparty", "entity", "number")


def kind_in(request: HttpRequest) -> Kind:
    return Kind(kind) if (kind := request.GET.get("kind", "")) in Kind.values else Kind.ORDER


class KindFilter(admin.SimpleListFilter):
    """Chosen by the tabs above the list."""

    title, parameter_name, template = "kind", "kind", "commercial/_kind.html"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Kind.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return queryset.filter(kind=kind_in(request))


@admin.register(Order)
class OrderAdmin(RecordAdmin):
    list_display = ("number", "counterparty", "side", "issued_on", "amount", "status")
    list_filter = (KindFilter, "side", "state", OurCompanyFilter)
    search_fields = ("number_key",)
    search_help_text = "A whole number, or part of a name"
    change_list_template = "commercial/orders.html"
    list_select_related = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Order]:
        return Order.objects.prefetch_related("counterparty")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Order], search_term: str
    ) -> tuple[QuerySet[Order], bool]:
        queryset = queryset.exclude(state=Order.State.WITHDRAWN)
        return queryset.filter(queries.matching(search_term)) if search_term else queryset, False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        kinds = (Kind.ORDER, Kind.RECEIPT, Kind.QUOTE, Kind.REQUEST)
        return super().changelist_view(request, {"kinds": kinds, "kind": kind_in(request)})

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            path("new/", self.admin_site.admin_view(self.type_in), name="type_in_order"),
            self.row_path("revise/", self.revise, "revise_order"),
            self.row_path("follow/", self.follow, "follow_order"),
            self.action_path("change/", self.change, "change_order"),
        ]

    @admin.display(description="total", ordering="total")
    def amount(self, order: Order) -> str:
        return "" if order.total is None else money.display(order.total, order.currency)

    @admin.display(description="state", ordering="state")
    def status(self, order: Order) -> str:
        return format_html('<span class="badge order-{}">{}</span>', order.state, order.get_state_display())

    def detail(self, request: HttpRequest, row: Order) -> HttpResponse:
        source, bindings = row.head.materialization, list(records.of_record(row.id))
        lines = queries.progress(row)
        return page(
            request,
            "commercial/order.html" if source else "commercial/typed_order.html",
            f"{row.get_kind_display()} {row.number}",
            order=row,
            stated=terms.shown(row.head.values),
            lines=[each for each in lines if not each.is_dropped or each.received_quantity],
            has_next=not row.is_receipt and (row.kind, row.side) != (Kind.ORDER, Order.Side.SALE),
            related=[*queries.followed(row), *queries.following(row)],
            revisions=row.revisions.filter(is_copy=False).defer("values").order_by("-revision_no"),
            bindings=bindings,
            panels=panels.rendered(request, row),
            history=audit.history(row.id),
            **(provenance.of(source) if source else {}),
        )

    def change(self, request: HttpRequest, order: Order) -> HttpResponse:
        revision, actor = number(request.POST.get("revision", "")), Actor.from_request(request)
        state = request.POST.get("state")
        attempt(
            request,
            lambda: operations.change(actor=actor, order=order, state=state, revision=revision),
            "Saved.",
        )
        return redirect(order)

    def type_in(self, request: HttpRequest) -> HttpResponse:
        if "note" not in request.GET:
            return self._enter(request, kind_in(request), {})
        notes = WorkItem.objects.filter(document_type="delivery_note", status=WorkItem.Status.SUBMITTED)
        if (note := identity.by_id(request.GET["note"], notes)) is None:
            raise Http404
        case = Case(note)
        return self._enter(request, Kind.RECEIPT, forms.from_delivery_note(case), evidence=case.document)

    def follow(self, request: HttpRequest, order: Order) -> HttpResponse:
        if order.is_receipt:
            raise Http404
        return self._enter(request, Kind(NEXT[Kind(order.kind)]), forms.following(order))

    def revise(self, request: HttpRequest, order: Order) -> HttpResponse:
        return self._enter(request, Kind(order.kind), forms.as_it_stands(order), order)

    def _enter(
        self,
        request: HttpRequest,
        kind: Kind,
        start: terms.Values,
        order: Order | None = None,
        **options: Any,
    ) -> HttpResponse:
        actor, posted, saved = allowed(request, Right.REVIEW), request.POST or None, []
        form = forms.OrderForm(posted, kind=kind, initial=start)
        lines = forms.LineForms(posted, initial=start.get("lines"), form_kwargs={"kind": kind})
        for name in FIXED if order else ():
            form.fields[name].disabled = True

        def save() -> None:
            rows = [row for each in lines if (row := each.cleaned_data) and not row.get("DELETE")]
            values: terms.Values = form.cleaned_data | {"lines": rows}
            if order:
                saved.append(operations.revise(actor=actor, order=order, values=values))
            else:
                parties = {name: values[name] for name in FIXED[:3]}
                saved.append(
                    operations.save(actor=actor, kind=kind, values=values, is_new=True, **parties, **options)
                )

        if lines.is_valid() and submitted(form, save):
            messages.success(request, "Saved.")
            return redirect(saved[0])
        title = f"Revise {order}" if order else f"New {kind.label.lower()}"
        return page(request, "commercial/type_in.html", title, form=form, lines=lines)
