"""What tenant tables are made of. `aradus.tenancy.guards` turns these declarations into database rules."""

from typing import Any, ClassVar, TypeVar

from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django_rls.models import RLSModel
from django_rls.policies import CustomPolicy
from uuid_utils.compat import uuid7

from aradus.tenancy.actors import ActorType, Signature
from aradus.tenancy.context import current_organization_id

_Set = TypeVar("_Set", contravariant=True)
_Get = TypeVar("_Get", covariant=True)

# The stock TenantPolicy casts to integer. The subquery makes PostgreSQL read the setting once per statement.
OWN_ROWS = "organization_id = (SELECT NULLIF(current_setting('rls.tenant_id', true), '')::uuid)"


class TenantModel(RLSModel):
    # Order by id is order in time, across processes: the generator must not run ahead of the clock in a burst.
    id = models.UUIDField(primary_key=True, default=uuid7, editable=False)
    organization = models.ForeignKey(
        "aradus.Organization",
        on_delete=models.PROTECT,
        default=current_organization_id,
        editable=False,
        db_index=False,
        related_name="+",
    )
    created_at = models.DateTimeField(db_default=Now(), editable=False)

    changeable: ClassVar[tuple[str, ...] | None] = None
    """Set to make the table append-only: no row is deleted, and only these fields are ever updated."""
    routines: ClassVar[tuple[str, ...]] = ()
    """SQL that goes with the table, such as its functions. It runs after every migration."""
    agreeing: ClassVar[dict[str, str]] = {}
    """Keys whose target must also have the same value in a column. The target is unique on (column, id)."""

    class Meta:
        abstract = True
        rls_policies = [CustomPolicy("own_organization", OWN_ROWS)]

    def get_absolute_url(self) -> str:
        """Its page in the console, for a model that has a `RecordAdmin`."""
        return reverse(f"admin:{self._meta.app_label}_{self._meta.model_name}_change", args=[self.id])


class TenantKey(models.ForeignKey[_Set, _Get]):
    """A reference between tenant tables, enforced on (organization, id).

    A plain foreign key would accept another tenant's row, because key checks see past row-level security.
    """

    def __init__(self, to: Any, **options: Any) -> None:
        super().__init__(to, **{"on_delete": models.PROTECT, **options, "db_constraint": False})


class SoleKey(TenantKey[_Set, _Get], models.OneToOneField[_Set, _Get]):
    """At most one row refers to each target, which reaches it as an attribute."""


class Attributed(TenantModel):
    """A row that says who caused it. The name is copied so that history survives a member's leaving."""

    actor_type = models.CharField(choices=ActorType)
    actor_id = models.UUIDField(null=True, blank=True)
    actor_name = models.CharField()

    class Meta:
        abstract = True

    @property
    def signature(self) -> Signature:
        return Signature(actor_type=self.actor_type, actor_id=self.actor_id, actor_name=self.actor_name)
