"""One way to ask about any kind of record."""

from typing import Any

from identity.models import Alias, Kind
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


def meaning(alias: Alias) -> str:
    return str(alias.party or alias.product or DIRECTORIES[alias.kind].get(alias.code) or alias.code)
