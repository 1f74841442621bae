"""What each condition of a scope may be. The apps that own parties, types and channels say."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from aradus.policies.cascade import Scope
from aradus.registry import Registry

Names = dict[str, str]


@dataclass(frozen=True)
class Condition:
    name: str
    """One of a `Scope`'s."""
    label: str
    names: Callable[[Collection[str]], Names]
    """Names at least those of the given values that exist. Without `search`, it names all."""
    search: Callable[[str], Names] | None = None


conditions = Registry[Condition]()


def described(scopes: Iterable[Scope]) -> dict[Scope, str]:
    parts: dict[Scope, list[str]] = {scope: [] for scope in scopes}
    for condition in conditions:
        values = {scope: str(value) for scope in parts if (value := getattr(scope, condition.name))}
        names = condition.names(set(values.values())) if values else {}
        for scope, value in values.items():
            parts[scope].append(f"{condition.label}: {names.get(value, value)}")
    return {scope: " · ".join(said) or "The whole organization" for scope, said in parts.items()}
