from dataclasses import dataclass

from aradus.registry import Registry
from aradus.tenancy.actors import Right

GROUPS = ("", "Records", "Settings")


@dataclass(frozen=True)
class MenuItem:
    name: str
    icon: str
    """A Material Symbols name."""
    view: str
    group: str = ""
    position: int = 50
    right: Right | None = None


menu = Registry[MenuItem]()
