from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst

from aradus.console import panels
from aradus.console.forms import fill
from aradus.console.pages import RecordAdmin, page
from aradus.digests import digest
from aradus.errors import Conflict
from aradus.records import audit
from logistics.shipments import allocating, checking, deriving, facts, finding, operations, papers, queries
from logistics.shipments.forms import EditForm, NewForm, OpenedForm, as_typed
from logistics.shipments.models import ComplianceRecord, Shipment
from pipeline.linking import queries as links
from pipeline.records import queries as records


@admin.register(Shipment)
class ShipmentAdmin(RecordAdmin):
    list_display = ("number", "shipper_name", "route", "containers", "shipped_on", "arrives_on", "status")
    list_filter = ("tracking__status", "mode", "direction")
    search_fields = ("number_key",)
    search_help_text = "Any whole number, or a name"
    change_list_template = "shipments/list.html"
    list_select_related = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Shipment]:
        return queries.shipments()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Shipment], search_term: str
    ) -> tuple[QuerySet[Shipment], bool]:
        queryset = queryset.filter(is_withdrawn=False)
        return queryset.filter(queries.matching(search_term)) if search_term else queryset, False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "tracking__status__exact" or super().lookup_allowed(lookup, value, request)

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            path("new/", self.admin_site.admin_view(self.type_in), name="type_in_shipment"),
            self.row_path("edit/", self.edit, "edit_shipment"),
            self.row_path("papers.zip", self.download, "shipment_papers"),
        ]

    def containers(self, shipment: Shipment) -> str:
        first, *others = shipment.container_numbers or [""]
        return f"{first} and {len(others)} more" if others else first

    def status(self, shipment: Shipment) -> str:
        return shipment.tracking.get_status_display()

    def detail(self, request: HttpRequest, row: Shipment) -> HttpResponse:
        everything = papers.of(row.id)
        found, rules = papers.current(everything), checking.options(row)
        orders = allocating.orders_of(found, allocating.typed_orders(row))
        said = facts.layered(deriving.stated(row, found)[0], row.edits)
        shared = papers.on_other_shipments(row, found)
        return page(
            request,
            "shipments/shipment.html",
            capfirst(str(row)),
            shipment=row,
            legs=list(row.legs.all()),
            houses=row.houses.filter(is_withdrawn=False).order_by("number_key"),
            units=[each for each in row.units.all() if not each.is_dropped],
            edited=[facts.title(name) for name in row.edits],
            papers=[(each, checking.has_lapsed(each, row.shipped_on)) for each in found],
            waiting=links.waiting_for(row.id).order_by("id"),
            earlier=[each for each in everything if each not in found],
            checklist=checking.checklist(row, found, rules, [str(each.counterparty_id) for each in orders]),
            disagreements=list(
                checking.disagreements(
                    said, [each for each in found if each not in shared], rules["weight_tolerance"]
                )
            ),
            orders=orders,
            allocations=row.allocations.select_related("order_line__order", "unit").order_by("id"),
            unplaced=allocating.unplaced(row, found),
            panels=panels.rendered(request, row),
            history=audit.history(row.id),
        )

    def type_in(self, request: HttpRequest) -> HttpResponse:
        return fill(request, "New shipment", NewForm, lambda **values: operations.type_in(**values))

    def edit(self, request: HttpRequest, row: Shipment) -> HttpResponse:
        said = facts.layered(deriving.stated(row, papers.current(papers.of(row.id)))[0], row.edits)
        shown = {name: said.get(name) for name in EditForm.base_fields}
        shown["entity_id"] = row.edits.get("entity_id")

        def save(actor: Any, seen: str, **values: Any) -> Shipment:
            if seen != digest(shown):
                raise Conflict("The shipment has changed meanwhile. Open Edit again.", code="stale")
            # Only what was changed becomes an edit, so that a revised paper still speaks for the rest.
            changed = facts.changes(typed := facts.entered(values), before := facts.layered(shown))
            edits = {name: values[name] for name in (*changed, *(before.keys() - typed.keys()))}
            return operations.edit(actor=actor, shipment=row, **edits)

        return fill(
            request, f"Edit {row}", OpenedForm, save, initial=as_typed(shown) | {"seen": digest(shown)}
        )

    def download(self, request: HttpRequest, row: Shipment) -> FileResponse:
        return queries.download(row)


@admin.register(ComplianceRecord)
class CertificateAdmin(RecordAdmin):
    list_display = ("certificate", "issuer_name", "country_of_origin", "issued_on", "valid_until")

    def get_queryset(self, request: HttpRequest) -> QuerySet[ComplianceRecord]:
        return ComplianceRecord.objects.filter(is_withdrawn=False)

    def certificate(self, record: ComplianceRecord) -> str:
        return capfirst(str(record))

    def detail(self, request: HttpRequest, row: ComplianceRecord) -> HttpResponse:
        versions = list(records.of_record(row.id))
        bound = records.of_items(each.document.item_id for each in versions).values("business_object")
        shipments = finding.live().filter(id__in=bound)
        return page(
            request,
            "shipments/certificate.html",
            capfirst(str(row)),
            record=row,
            versions=versions,
            shipments=shipments,
        )
