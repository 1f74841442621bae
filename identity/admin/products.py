from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from aradus.console import panels
from aradus.console.forms import fill
from aradus.console.pages import page
from aradus.records import audit
from identity import aliases, operations, queries
from identity.admin.forms import ProductForm
from identity.admin.frame import MasterAdmin
from identity.models import Product


@admin.register(Product)
class ProductAdmin(MasterAdmin):
    template = "identity/products.html"
    list_display = ("name", "sku", "unit", "hs_code")

    def found(self, request: HttpRequest, text: str) -> QuerySet[Product]:
        return queries.search_products(text) if text else Product.objects.order_by("name_key")

    def detail(self, request: HttpRequest, row: Product) -> HttpResponse:
        return page(
            request,
            "identity/product.html",
            row.name,
            product=row,
            aliases=aliases.live().filter(product=row).order_by("id"),
            panels=panels.rendered(request, row),
            history=audit.history(row.id),
        )

    def edit(self, request: HttpRequest, row: Product | None = None) -> HttpResponse:
        packs = [f"{unit} = {size:f}" for unit, size in row.pack_sizes.items()] if row else []
        return fill(
            request,
            f"Edit {row.name}" if row else "New product",
            ProductForm,
            lambda **values: operations.save_product(product=row, **values),
            initial=vars(row) | {"packs": packs, "barcodes": row.barcodes} if row else None,
        )
