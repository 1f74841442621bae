from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from aradus.connectors.models import Connection
from aradus.records.models import BusinessObject
from aradus.tenancy.actors import Actor, ActorType, Role
from aradus.tenancy.tables import Attributed, SoleKey, TenantKey, TenantModel
from erp.books import PUSHED, Books, Document, System, systems
from erp.exporting import models as exporting  # noqa: F401
from erp.legacy import models as legacy  # noqa: F401
from erp.terms import Terms
from identity.models import Party


class Integration(TenantModel):
    class Mode(models.TextChoices):
        DRY_RUN = "dry_run", "Dry run"
        LIVE = "live", "Sending"
        PAUSED = "paused"

    connection = SoleKey(Connection, related_name="integration")
    mode = models.CharField(choices=Mode, default=Mode.DRY_RUN)
    contract = TenantKey("Contract", null=True, related_name="+", db_index=False, help_text="In force.")
    settings = models.JSONField(help_text="Those of the connection under which the links are known to hold.")
    send_from = models.DateField(null=True, help_text="What is dated earlier is not sent.")
    noticed_until = models.DateTimeField(null=True, help_text="How far our own history has been looked at.")
    pulled_at = models.DateTimeField(null=True, help_text="Null when a pull is wanted at once.")
    failing_since = models.DateTimeField(null=True)
    rests_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.connection.name

    @property
    def system(self) -> System:
        return systems[self.connection.kind]

    @property
    def actor(self) -> Actor:
        return Actor(ActorType.IMPORT, str(self), Role.ADMIN, self.connection_id)

    @property
    def terms(self) -> Terms:
        return Terms(**self.contract.terms) if self.contract else Terms()

    @property
    def has_moved(self) -> bool:
        return self.settings != self.connection.settings

    @contextmanager
    def books(self, company_id: str = "") -> Iterator[Books]:
        with closing(import_string(self.system.books)(self.connection, company_id)) as books:
            yield books


class Contract(Attributed):
    """One version of the rules that an integration keeps to."""

    class Status(models.TextChoices):
        WAITING = "waiting", "Being certified"
        CERTIFIED = "certified"
        FAILED = "failed"

    integration = TenantKey(Integration, related_name="contracts", db_index=False)
    version = models.PositiveIntegerField()
    terms = models.JSONField()
    status = models.CharField(choices=Status, default=Status.WAITING)
    problems = models.JSONField(default=list)
    findings = models.JSONField(default=list)

    changeable = ("status", "problems", "findings")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="integration_numbers_its_contracts", fields=["integration", "version"]
            )
        ]


class Company(TenantModel):
    """A company in the ERP. Nothing flows until it is mapped to one of ours."""

    integration = TenantKey(Integration, related_name="companies", db_index=False)
    remote_id = models.CharField()
    name = models.CharField()
    tax_id = models.CharField(blank=True)
    price_places = models.PositiveSmallIntegerField()
    quantity_places = models.PositiveSmallIntegerField()
    entity = TenantKey(Party, null=True, related_name="+", db_index=False)
    codes = models.JSONField(default=list, help_text="The ERP's, as `books.Code`s.")
    maps = models.JSONField(default=dict, help_text="What people chose, by `mapping.Need.key`.")
    marks = models.JSONField(default=dict, help_text="How far each kind of record has been pulled.")
    is_pulled = models.BooleanField(default=False, help_text="Its first pull is complete.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="integration_has_a_company_once", fields=["integration", "remote_id"]
            )
        ]

    def __str__(self) -> str:
        return self.name


class Link(TenantModel):
    """A record of ours and its counterpart, either of which may not exist yet."""

    class Status(models.TextChoices):
        WAITING = "waiting", "To send"
        IN_STEP = "in_step", "In step"
        DIFFERS = "differs"
        PARKED = "parked", "Conflict"
        FAILED = "failed"
        GONE = "gone", "Deleted or cancelled"
        IDLE = "idle", "Not sent"

    company = TenantKey(Company, related_name="links", db_index=False)
    kind = models.CharField(help_text="A `books.Kind`, or bank_account.")
    record = TenantKey(BusinessObject, null=True, related_name="erp_links")
    remote_id = models.CharField(blank=True)
    status = models.CharField(choices=Status, default=Status.IN_STEP)
    note = models.TextField(blank=True)
    is_pulled = models.BooleanField(default=False, help_text="The record was made from the ERP's.")
    is_stale = models.BooleanField(default=False, help_text="Our record may have changed.")

    ours = models.JSONField(null=True, help_text="Our side, when the two last agreed.")
    theirs = models.JSONField(null=True, help_text="The ERP's side at that time.")
    seen = models.JSONField(null=True, help_text="The ERP's side, as last read.")
    unconfirmed = models.JSONField(null=True, help_text="What was sent and may or may not have arrived.")
    sent_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(name="links_by_status", fields=["company", "status"]),
            models.Index(name="stale_links", fields=["company", "id"], condition=Q(is_stale=True)),
        ]
        constraints = [
            models.UniqueConstraint(
                name="remote_record_is_linked_once",
                fields=["company", "kind", "remote_id"],
                condition=~Q(remote_id=""),
            ),
            # An ERP may hold one supplier or product twice.
            models.UniqueConstraint(
                name="document_is_linked_once",
                fields=["company", "record"],
                condition=Q(kind__in=list(map(str, PUSHED))),
            ),
        ]

    @property
    def integration(self) -> Integration:
        return self.company.integration

    @cached_property
    def url(self) -> str:
        return self.remote_id and import_string(self.integration.system.url)(
            self.integration.connection, self
        )

    @property
    def remote(self) -> Document | None:
        return Document.from_json(self.seen) if self.seen and "lines" in self.seen else None

    def start_again(self) -> None:
        """Forgets a counterpart that has gone."""
        self.remote_id, self.is_pulled, self.is_stale = "", False, True
        self.ours = self.theirs = self.seen = self.unconfirmed = None
        self.save()


class Command(TenantModel):
    """One push. It states the whole record, so a later one takes the place of any that still waits."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"
        DROPPED = "dropped", "No longer needed"

    link = TenantKey(Link, related_name="commands")
    payload = models.JSONField(help_text="A `books.Document`.")
    status = models.CharField(choices=Status, default=Status.WAITING)
    attempts = models.JSONField(default=list, help_text="Each one's time and outcome.")
    failures = models.PositiveIntegerField(default=0)
    next_attempt_at = models.DateTimeField(db_default=Now())

    class Meta:
        ordering = ("id",)
        constraints = [
            models.UniqueConstraint(
                name="record_has_one_command_waiting", fields=["link"], condition=Q(status="waiting")
            )
        ]
