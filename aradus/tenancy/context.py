from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import connection
from django_rls.context import get_active_rls_context, rls_context


@contextmanager
def tenant(organization_id: UUID | str) -> Iterator[None]:
    """Queries inside see one organization's rows. Outside, they see none."""
    if connection.in_atomic_block:
        # Leaving the context runs a query. In a failed transaction, its error would hide the real one.
        raise RuntimeError("Enter the tenant first, then open the transaction.")
    with rls_context(tenant_id=str(organization_id)):
        yield


def current_organization_id() -> UUID | None:
    active = get_active_rls_context().get("tenant_id")
    return UUID(active) if active else None
