from dataclasses import dataclass

from aradus.registry import Registry
from aradus.tenancy.actors import Right

GROUPS = ("", "Records", "Accounts", "Settings")
FOLDED = "Settings"
"""Shut unless one of its pages is shown, so that the daily entries fit a laptop's screen."""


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
