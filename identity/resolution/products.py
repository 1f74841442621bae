from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q

from identity import aliases, index, ranking, spelling
from identity.models import Identifier, Kind, Product
from identity.resolution.order import Resolution, Setting, exactly, in_order, similarly


class Line(NamedTuple):
    description: str
    sku: str = ""

    @property
    def keys(self) -> tuple[str, str]:
        """Of the aliases for its description and for its SKU."""
        return aliases.key(Kind.PRODUCT, self.description), aliases.key(Kind.PRODUCT, self.sku, is_sku=True)


def resolve_lines(
    lines: Sequence[Line], setting: Setting, *, rank: bool = False
) -> list[Resolution[Product]]:
    """Without `rank`, which only a person needs, the number of queries does not depend on the lines."""
    known = _Known(lines, setting)
    return [known.resolve(line, rank) for line in lines]


class _Known:
    """Everything that matches any of the lines exactly."""

    def __init__(self, lines: Sequence[Line], setting: Setting) -> None:
        self.setting = setting
        keys = {key for line in lines for key in line.keys}
        taught = aliases.in_force(Kind.PRODUCT, keys, setting.counterparty, setting.day)
        self.taught = {key: each.product for key, each in taught.items()}
        barcodes = Identifier.objects.filter(
            kind=Identifier.Kind.GTIN, key__in={spelling.gtin(line.sku) for line in lines} - {""}
        )
        self.barcodes = {each.key: each.product for each in barcodes.select_related("product")}
        skus = {spelling.sku_key(line.sku) for line in lines} - {""}
        products = Product.objects.filter(Q(name_key__in=keys) | (Q(sku_key__in=skus) & ~Q(sku_key="")))
        self.skus = {each.sku_key: each for each in products if each.sku_key}
        self.names: dict[str, list[Product]] = defaultdict(list)
        for each in products:
            self.names[each.name_key].append(each)

    def resolve(self, line: Line, rank: bool) -> Resolution[Product]:
        name = line.keys[0]
        return in_order(
            self.setting,
            identifier=lambda: self._by_code(line),
            alias=lambda: exactly([self.taught.get(name)], "known by this name"),
            name=lambda: exactly(self.names[name], "same name"),
            sku=lambda: exactly([self.skus.get(spelling.sku_key(line.sku))], "same SKU, another name"),
            rank=lambda: _by_rank(line) if rank else Resolution(),
        )

    def _by_code(self, line: Line) -> Resolution[Product]:
        if product := self.taught.get(line.keys[1]):
            return exactly([product], "known by this SKU")
        if product := self.barcodes.get(spelling.gtin(line.sku)):
            return exactly([product], "same barcode")
        # A supplier's 1001 is seldom our 1001, so our own SKU needs the description to bear it out.
        product = self.skus.get(spelling.sku_key(line.sku))
        if product and ranking.similarity(line.description, product.name) >= ranking.SHOWN:
            return exactly([product], "same SKU")
        return Resolution()


def _by_rank(line: Line) -> Resolution[Product]:
    products = Product.objects.filter(id__in=index.short_list(Kind.PRODUCT, line.description)).order_by("id")
    return similarly((each, ranking.similarity(line.description, each.name)) for each in products)
