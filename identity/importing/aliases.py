from collections import defaultdict
from functools import cached_property
from typing import Any

from aradus import locks
from aradus.imports import columns
from aradus.imports.bulk import Writes
from aradus.imports.columns import Column
from aradus.imports.kinds import Batch, ImportKind, Outcome, bad_row
from aradus.imports.tables import Row
from aradus.outbox import events
from identity import aliases
from identity.importing.known import KnownParties, KnownProducts, the_one
from identity.models import Alias, Kind, Party, Product
from identity.resolution import lookup

SKU = "sku"
KINDS = {kind: kind for kind in (*Kind.values, SKU)} | {
    "supplier": Kind.PARTY.value,
    "customer": Kind.PARTY.value,
    "seaport": Kind.PORT.value,
}
COLUMNS = (
    Column(
        "alias",
        "text,spelling,printed as,their sku,supplier sku",
        columns.code,
        required=True,
        longest=500,
        help="As documents print it.",
    ),
    Column(
        "means",
        "target,stands for,party,product,name,sku,code",
        columns.code,
        required=True,
        longest=300,
        help="A party's name or tax id, a product's SKU, barcode or name, or the code or name of anything else.",
    ),
    Column(
        "kind",
        "type",
        columns.one_of(KINDS),
        help="Party, product, sku (a counterparty's own code for a product), port, airport, carrier or vessel. "
        "Empty means party or product.",
    ),
    Column("counterparty", "supplier,vendor,customer", help="Whose documents. Empty means everyone's."),
    Column("effective_from", "valid from,from,start", "date"),
    Column("effective_until", "valid until,valid to,effective to,until,to,end", "date"),
)


class _Loader:
    def __init__(self, batch: Batch) -> None:
        self.actor, self.parties, self.new = batch.actor, KnownParties(), list[Alias]()
        self.writes = Writes(batch.actor)
        self.by_key: dict[str, list[Alias]] = defaultdict(list)
        for alias in Alias.objects.all():
            self.by_key[alias.key].append(alias)

    @cached_property
    def products(self) -> KnownProducts:
        return KnownProducts()

    def take(self, row: Row) -> Outcome:
        alias = self._draft(row.values)
        overlapping = [each for each in self.by_key[alias.key] if aliases.overlap(each, alias)]
        standing = [each for each in overlapping if not each.retired_at]
        if any(each.target_id != alias.target_id for each in standing):
            raise bad_row(
                f"“{alias.text}” already means something else. End that alias first, or change the dates."
            )
        if standing:
            return Outcome.UNCHANGED
        if any(each.target_id == alias.target_id for each in overlapping):
            raise bad_row(f"“{alias.text}” was withdrawn as wrong. If it is right after all, add it by hand.")
        for other in self.parties.by_name.get(alias.key, ()) if alias.party_id else ():
            if other.id != alias.party_id and other.values["name_key"] == alias.key:
                raise bad_row(f"“{alias.text}” is another party's own name. If they are one, merge them.")
        self.by_key[alias.key].append(alias)
        self.new.append(alias)
        if about := alias.party_id or alias.product_id:
            self.writes.audit(about, "alias.added", f"added the alias “{alias.text}” from row {row.number}")
        return Outcome.NEW

    def _draft(self, values: dict[str, Any]) -> Alias:
        is_sku, whose = values["kind"] == SKU, values["counterparty"]
        if is_sku and not whose:
            raise bad_row("A SKU is one counterparty's own code. Name the counterparty.")
        kind = Kind.PRODUCT if is_sku else values["kind"] or self._kind_of(values["means"])
        return aliases.draft(
            self.actor,
            kind,
            values["alias"],
            self._target(kind, values["means"]),
            source=Alias.Source.IMPORT,
            counterparty=self._party(whose) if whose else None,
            is_sku=is_sku,
            effective_from=values["effective_from"],
            effective_until=values["effective_until"],
        )

    def _kind_of(self, text: str) -> str:
        is_party, is_product = self.parties.find(text), self.products.find(text)
        if is_party and is_product:
            raise bad_row(f"“{text}” is both a party and a product. Give the kind.")
        if not is_party and not is_product:
            raise bad_row(f"No party or product is known as “{text}”. Import it first, or give the kind.")
        return Kind.PARTY if is_party else Kind.PRODUCT

    def _target(self, kind: str, text: str) -> Party | Product | str:
        if kind == Kind.PARTY:
            return self._party(text)
        if kind == Kind.PRODUCT:
            return Product(id=the_one(self.products.find(text), text, "product", "SKU").id)
        return lookup.exact(kind, text, field="means").id

    def _party(self, text: str) -> Party:
        return Party(id=the_one(self.parties.find(text), text, "party", "tax id").id)


def _load(batch: Batch) -> None:
    locks.hold("aliases")
    loader = _Loader(batch)
    batch.each(loader.take)
    if loader.new and not batch.dry_run:
        Alias.objects.bulk_create(loader.new, batch_size=2000)
        loader.writes.save()
        events.emit("party.changed")


KIND = ImportKind(
    "aliases",
    COLUMNS,
    _load,
    "Other spellings of known records. One that already means something else is a bad row.",
    "identity.alias",
)
