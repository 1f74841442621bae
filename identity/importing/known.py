"""The parties and products that exist, held in memory so that a row costs no query."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from aradus.imports.bulk import Writes
from aradus.imports.kinds import bad_row
from identity import index, spelling
from identity.models import Alias, Identifier, Party, Product

PARTY_FIELDS = ("name", "name_key", "country", "address", "is_own", "default_terms")
PRODUCT_FIELDS = ("name", "name_key", "sku", "sku_key", "unit", "hs_code")


@dataclass(eq=False, slots=True)
class Entry:
    id: UUID
    values: dict[str, Any]
    identifiers: list[str] = field(default_factory=list)
    given: dict[str, tuple[int, Any]] = field(default_factory=dict)
    """What this file has said of it, and in which row."""
    indexed_as: str | None = None
    """The name under which search finds it; None for a new one."""

    def __str__(self) -> str:
        return self.values["name"]

    def claim(self, number: int, wanted: dict[str, Any]) -> None:
        """Rows that disagree would overwrite each other at every import, so the later one is bad."""
        for name, value in wanted.items():
            row, earlier = self.given.get(name, (number, value))
            if earlier != value and name != "name":
                what = name.removesuffix("_key").replace("_", " ")
                raise bad_row(f"Row {row} gives {self} another {what}. Make the two rows agree.")
        self.given = {name: (number, value) for name, value in wanted.items()} | self.given


class Known:
    model: type[Party] | type[Product]

    def __init__(self, rows: Iterable[dict[str, Any]]) -> None:
        self.entries = {row["id"]: Entry(row["id"], row, indexed_as=row["name"]) for row in rows}
        self.by_name: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            self.by_name[entry.values["name_key"]].append(entry)

    def put(self, writes: Writes, entry: Entry | None, number: int, wanted: dict[str, Any]) -> Entry:
        """Makes the record, or gives it the wanted values. Another spelling of its name changes nothing."""
        if entry is None:
            entry = Entry(writes.add(self.model, **wanted), defaultdict(str, wanted))
            entry.claim(number, wanted)
            self.entries[entry.id] = entry
            self.by_name[wanted["name_key"]].append(entry)
            return entry
        entry.claim(number, wanted)
        renamed = entry not in self.by_name[wanted["name_key"]]
        changes = {
            name: value
            for name, value in wanted.items()
            if entry.values[name] != value and (renamed or not name.startswith("name"))
        }
        if renamed:
            self.by_name[entry.values["name_key"]].remove(entry)
            self.by_name[wanted["name_key"]].append(entry)
        if changes:
            before = {name: entry.values[name] for name in changes}
            said = (
                f"{name.replace('_', ' ')} to “{new}”" for name, new in changes.items() if "_key" not in name
            )
            action = f"{self.model._meta.model_name}.changed"
            writes.audit(entry.id, action, f"changed the {', '.join(said)}", before=before, after=changes)
            writes.change(self.model, entry.id, **changes)
            entry.values.update(changes)
        return entry

    def update_index(self) -> None:
        changed = [each for each in self.entries.values() if each.indexed_as != each.values["name"]]
        for entry in changed:
            if entry.indexed_as is not None:
                index.remove(self.model(id=entry.id, name=entry.indexed_as))
        records: list[Any] = [
            self.model(id=each.id, name=str(each), organization_id=None) for each in changed
        ]
        index.add(records)


class KnownParties(Known):
    model = Party

    def __init__(self) -> None:
        super().__init__(Party.objects.filter(merged_into=None).values("id", *PARTY_FIELDS))
        self.by_tax_id: dict[str, list[Entry]] = defaultdict(list)
        for party_id, value in Identifier.objects.filter(kind="tax_id").values_list("party", "value"):
            if party_id in self.entries:
                self.add_tax_id(self.entries[party_id], value)
        merged = list(Party.objects.exclude(merged_into=None).values_list("id", "merged_into", "name_key"))
        successors = {old: new for old, new, _ in merged}
        for _, survivor, name_key in merged:
            while survivor in successors:
                survivor = successors[survivor]
            if self.entries[survivor] not in self.by_name[name_key]:
                self.by_name[name_key].append(self.entries[survivor])
        everyones = Alias.objects.filter(
            kind="party", counterparty=None, effective_until=None, retired_at=None
        )
        for key, party_id in everyones.values_list("key", "party"):
            if not self.by_name[key] and party_id in self.entries:
                self.by_name[key].append(self.entries[party_id])

    def add_tax_id(self, entry: Entry, tax_id: str) -> None:
        entry.identifiers.append(tax_id)
        self.by_tax_id[spelling.tax_id_key(tax_id)].append(entry)

    def holders(self, tax_id: str) -> list[Entry]:
        alike = dict.fromkeys(self.by_tax_id.get(spelling.tax_id_key(tax_id), ()))
        return [each for each in alike if any(spelling.same_tax_id(own, tax_id) for own in each.identifiers)]

    def find(self, text: str) -> list[Entry]:
        return self.holders(text) or self.by_name.get(spelling.name_key(text), [])


class KnownProducts(Known):
    model = Product

    def __init__(self) -> None:
        super().__init__(Product.objects.values("id", *PRODUCT_FIELDS))
        self.by_sku = {
            each.values["sku_key"]: each for each in self.entries.values() if each.values["sku_key"]
        }
        barcodes = Identifier.objects.filter(kind="gtin").values_list("key", "product")
        self.by_barcode = {key: self.entries[product_id] for key, product_id in barcodes}

    def find(self, text: str) -> list[Entry]:
        entry = self.by_sku.get(spelling.sku_key(text)) or self.by_barcode.get(spelling.gtin(text))
        return [entry] if entry else self.by_name.get(spelling.product_key(text), [])


def the_one(found: list[Entry], text: str, what: str, by: str) -> Entry:
    if not found:
        raise bad_row(f"No {what} is known as “{text}”. Check the spelling, or import it first.")
    if len(found) > 1:
        raise bad_row(f"“{text}” could be any of {len(found)} records. Give the {by}.")
    return found[0]
