from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone

from aradus import money
from aradus.console.access import allowed
from aradus.console.forms import fill
from aradus.console.pages import RecordAdmin, attempt, page
from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.tables import TenantModel
from identity import queries as identity
from logistics.freight import booking, forms, queries, quoting, rates
from logistics.freight.models import Booking, ExchangeRate, FreightQuote, FreightRequest
from pipeline.records import queries as records
from pipeline.review import provenance


def _asked_for(request: HttpRequest) -> FreightRequest | None:
    return identity.by_id(request.GET.get("request"), FreightRequest.objects.all())


class FreightAdmin(RecordAdmin):
    change_list_template = "console/list_with_new.html"
    list_before_template = "freight/_tabs.html"

    def edit(self, request: HttpRequest, row: Any = None) -> HttpResponse:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        name = f"logistics_{self.opts.model_name}"
        return [
            *super().get_urls(),
            path("new/", self.admin_site.admin_view(self.edit), name=f"{name}_new"),
            self.row_path("edit/", self.edit, f"{name}_edit"),
        ]


@admin.register(FreightRequest)
class RequestAdmin(FreightAdmin):
    list_display = ("number", "origin", "destination", "mode", "containers", "equipment", "ready_on")
    search_fields = ("number", "origin", "destination")

    def detail(self, request: HttpRequest, row: FreightRequest) -> HttpResponse:
        form = forms.ComparingForm(request.GET)
        compared = queries.compare(row, **(form.cleaned_data if form.is_valid() else {}))
        bookings = list(queries.bookings().filter(request=row))
        history = audit.history(row.id, *(each.id for each in bookings))
        context: dict[str, Any] = {"compared": compared, "bookings": bookings, "history": history}
        return page(
            request, "freight/request.html", f"Freight request {row.number}", row=row, form=form, **context
        )

    def edit(self, request: HttpRequest, row: FreightRequest | None = None) -> HttpResponse:
        like = row or FreightRequest.objects.order_by("id").last()
        names = forms.RequestForm.base_fields if row else ("currency", "mode")
        return fill(
            request,
            f"Freight request {row.number}" if row else "New freight request",
            forms.RequestForm,
            lambda **values: booking.save_request(row=row, **values),
            initial={name: getattr(like, name, None) for name in names},
        )


@admin.register(FreightQuote)
class QuoteAdmin(FreightAdmin):
    list_display = ("quote_number", "forwarder", "origin", "destination", "valid_until")
    search_fields = ("number", "forwarder__name", "origin", "destination")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[FreightQuote], search_term: str
    ) -> tuple[QuerySet[FreightQuote], bool]:
        return super().get_search_results(request, queryset.filter(is_withdrawn=False), search_term)

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.row_path("allocate/", self.allocate, "allocate_freight"),
            self.row_path("place/", self.place, "place_freight_quote"),
        ]

    @admin.display(description="number", ordering="number")
    def quote_number(self, quote: FreightQuote) -> str:
        return quote.number or "No number"

    def detail(self, request: HttpRequest, row: FreightQuote) -> HttpResponse:
        source, bookings = row.head.materialization, list(queries.bookings().filter(revision__quote=row))
        return page(
            request,
            "freight/quote.html" if source else "freight/typed_quote.html",
            str(row),
            quote=row,
            is_expired=row.head.is_expired(timezone.localdate()),
            revisions=row.revisions.filter(is_withdrawn=False).reverse(),
            bookings=bookings,
            history=audit.history(
                row.id,
                *(each.id for each in bookings),
                *(each.document.item_id for each in records.of_record(row.id)),
            ),
            **(provenance.of(source) if source else {}),
        )

    def edit(self, request: HttpRequest, row: FreightQuote | None = None) -> HttpResponse:
        actor, posted = allowed(request, Right.REVIEW), request.POST or None
        asked = row.request if row else _asked_for(request)
        initial = {name: getattr(asked, name, None) for name in ("origin", "destination", "mode", "currency")}
        initial |= {"issue_date": timezone.localdate(), "request": asked}
        initial |= row.head.values | {"forwarder": row.forwarder} if row else {}
        form = forms.QuoteForm(posted, initial=initial)
        # Once posted, a row counts if anything is in it, so that emptying a row removes it.
        lines = forms.ChargeForms(
            posted, initial=row.head.values["line_items"] if row and not posted else None
        )
        for line in lines:
            line.empty_permitted = True
        if form.is_valid() and lines.is_valid():
            entered: dict[str, Any] = form.cleaned_data | {
                "line_items": [each for each in lines.cleaned_data if each]
            }
            chosen = {name: entered[name] for name in ("forwarder", "request")}
            try:
                quote = quoting.type_in(actor=actor, entered=entered, **chosen)
            except Refused as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, f"{quote} is recorded.")
                return redirect(chosen["request"] or quote)
        title = f"Revise {row}" if row else "Type in a freight quote"
        return page(request, "freight/type_in.html", title, form=form, lines=lines)

    def allocate(self, request: HttpRequest, row: FreightQuote) -> HttpResponse:
        asked = _asked_for(request) or row.request

        def save(**values: Any) -> TenantModel:
            booking.allocate(quote=row, request=asked, **values)
            return asked or row

        initial = {
            "revision_no": row.head.revision_no,
            "containers": (asked and asked.containers and booking.left(asked)) or None,
        }
        return fill(request, f"Allocate to {row}", forms.AllocationForm, save, initial=initial)

    def place(self, request: HttpRequest, row: FreightQuote) -> HttpResponse:
        def save(**values: Any) -> TenantModel:
            return booking.put_with(quote=row, **values).request or row

        return fill(
            request, f"Compare {row} in a request", forms.PlacingForm, save, initial={"request": row.request}
        )


@admin.register(Booking)
class BookingAdmin(RecordAdmin):
    list_before_template = FreightAdmin.list_before_template
    list_display = ("booking", "revision__quote__forwarder", "containers", "departs_on", "state")
    list_filter = ("state",)
    search_fields = ("number",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Booking]:
        return queries.bookings()

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.row_path("book/", self.book, "book_freight"),
            self.action_path("cancel/", self.cancel, "cancel_booking"),
        ]

    def booking(self, row: Booking) -> str:
        return row.number or "No number"

    def detail(self, request: HttpRequest, row: Booking) -> HttpResponse:
        return redirect(row.request or row.revision.quote)

    def book(self, request: HttpRequest, row: Booking) -> HttpResponse:
        def save(**values: Any) -> TenantModel:
            return booking.book(booking=row, **values)

        title = f"Book {row.revision.quote}"
        return fill(request, title, forms.BookingForm, save, initial={"departs_on": row.departs_on})

    def cancel(self, request: HttpRequest, row: Booking) -> HttpResponse:
        attempt(request, lambda: booking.cancel(actor=Actor.from_request(request), booking=row), "Cancelled.")
        return self.detail(request, row)


@admin.register(ExchangeRate)
class RateAdmin(FreightAdmin):
    list_display = ("day", "base", "worth", "currency", "stated_by")
    search_fields = ("base", "currency")
    ordering = ("-day",)

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.action_path("remove/", self.remove, "remove_rate")]

    @admin.display(description="is worth")
    def worth(self, row: ExchangeRate) -> str:
        return money.plain(row.rate)

    def stated_by(self, row: ExchangeRate) -> str:
        return row.actor_name

    def detail(self, request: HttpRequest, row: ExchangeRate) -> HttpResponse:
        return self.edit(request, row)

    def edit(self, request: HttpRequest, row: ExchangeRate | None = None) -> HttpResponse:
        def save(**values: Any) -> str:
            rates.state_rate(**values)
            return reverse("admin:logistics_exchangerate_changelist")

        initial = vars(row) | {"rate": self.worth(row)} if row else {"day": timezone.localdate()}
        removing = reverse("admin:remove_rate", args=[row.id]) if row else ""
        return fill(request, "Exchange rate", forms.RateForm, save, initial=initial, deleting=removing)

    def remove(self, request: HttpRequest, row: ExchangeRate) -> HttpResponse:
        attempt(request, lambda: rates.remove_rate(actor=Actor.from_request(request), row=row), "Removed.")
        return redirect("admin:logistics_exchangerate_changelist")
