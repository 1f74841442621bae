"""One way to ask about any kind of record."""

from typing import Any

from aradus.errors import invalid
from identity import queries
from identity.models import Alias, Kind, Product
from identity.reference.directories import DIRECTORIES
from identity.resolution.order import Resolution, Setting
from identity.resolution.parties import Mention, resolve
from identity.resolution.products import Line, resolve_lines
from identity.resolution.transport import resolve_entry


def look_up(kind: str, name: str, code: str = "", setting: Setting | None = None) -> Resolution[Any]:
    """`code` is a party's tax id, a product's SKU or barcode, or the code printed beside another name."""
    setting = setting or Setting()
    if kind == Kind.PARTY:
        return resolve(Mention(name, code), setting)
    if kind == Kind.PRODUCT:
        return resolve_lines([Line(name, code)], setting, rank=True)[0]
    return resolve_entry(kind, f"{name} ({code})" if code else name, setting)


def exact(kind: str, text: str, *, field: str) -> Any:
    """The one record that a person means by an id, a code or a name."""
    among: Any = {Kind.PARTY: queries.parties(), Kind.PRODUCT: Product.objects.all()}.get(Kind(kind))
    if among is not None and (record := queries.by_id(text, among)):
        return record
    found = look_up(kind, text)
    if found.is_guess and (by_code := look_up(kind, "", text.upper())).candidates:
        found = by_code
    if len(found.candidates) == 1 and not found.is_guess:
        return found.candidates[0].record
    near = " or ".join(str(each.record) for each in found.candidates)
    message = f"“{text}” does not name exactly one {kind}." + (f" Did you mean {near}?" if near else "")
    raise invalid(field, message)


def meaning(alias: Alias) -> str:
    return str(alias.party or alias.product or DIRECTORIES[alias.kind].get(alias.code) or alias.code)
