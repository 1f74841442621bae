"""One organization's back office, driven as its staff and its workers would drive it."""

from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection
from django.test import Client
from django_rls.context import set_rls_context

from aradus.outbox import worker
from aradus.outbox.models import Dispatch
from aradus.policies import operations as policies
from aradus.tenancy import credentials
from aradus.tenancy.actors import Role
from aradus.tenancy.context import current_organization_id, tenant
from identity import operations as identity
from identity.resolution import Mention
from intake.models import Delivery
from intake.operations import Arrival
from pipeline.inbox.models import WorkItem
from pipeline.reading.synthetic import Layout, Paper, render
from pipeline.reading.synthetic.content import BUYER, SUPPLIER
from pipeline.runs import advancing, progress, receiving
from pipeline.tasks import operations as tasks
from pipeline.tasks.models import Task
from tests.support.factories import MembershipFactory


def pdf(**changes):
    """Alder Packaging's invoice INV-1001 to Marlow Trading for 552.00 GBP, unless changed."""
    return render(Paper(**changes), Layout()).content


@contextmanager
def no_tenant():
    """Steps out of the test's tenant, so that the code under test has to enter its own."""
    entered = current_organization_id()
    set_rls_context("tenant_id", "")
    try:
        yield
    finally:
        set_rls_context("tenant_id", entered)


class OutsideClient(Client):
    def request(self, **request):
        with no_tenant():
            return super().request(**request)


class Office:
    def __init__(self):
        self.membership = MembershipFactory()
        self.organization = self.membership.organization
        self.admin = self.membership.actor
        with self.entered():
            self.audit(percent=0)

    def audit(self, *, percent):
        """Spot checks are drawn at random, so an office has none until a test asks for them."""
        policies.set_rule(actor=self.admin, policy_type="audit", definition={"percent": percent})

    def entered(self):
        # Connecting clears the tenant, so it must come first.
        connection.ensure_connection()
        return tenant(self.organization.id)

    def member(self, role, name="Robin Colleague"):
        return MembershipFactory(organization=self.organization, role=role, user__name=name)

    def know_the_usual_parties(self):
        """Our own company and the supplier that `pdf` names. Returns the supplier."""
        identity.create_party(actor=self.admin, mention=Mention(BUYER.name, BUYER.tax_id), is_own=True)
        return identity.create_party(
            actor=self.admin, mention=Mention(SUPPLIER.name, SUPPLIER.tax_id), role="supplier"
        )

    def receive(self, content, name="invoice.pdf"):
        return receiving.receive(actor=self.admin, arrival=Arrival(content, name, Delivery.Channel.UPLOAD))[0]

    def queued(self):
        return list(Dispatch.objects.filter(status="pending", queued_at__isnull=False).order_by("id"))

    def run(self, dispatch):
        with no_tenant():
            worker.run(str(self.organization.id), str(dispatch.id))

    def only_read(self):
        """Reads what is queued, and leaves the recording queued, so that racers need not share MuPDF."""
        with patch.object(advancing, "advance_or_queue", progress.look_again):
            for dispatch in self.queued():
                self.run(dispatch)

    def work(self, *, failures=False):
        """Does what the workers would, until nothing is queued."""
        while queued := self.queued():
            for dispatch in queued:
                self.run(dispatch)
        assert failures or not list(
            Dispatch.objects.exclude(status="done").values_list("subscriber", "cause")
        )

    def take_in(self, content, name="invoice.pdf"):
        item = self.receive(content, name)
        self.work()
        return WorkItem.objects.get(id=item.id)

    def questions(self, item=None):
        return list(Task.objects.filter(status="open", **({"item": item} if item else {})).order_by("id"))

    def answer(self, task, action="accept", **params):
        tasks.resolve(actor=self.admin, task=task, action=action, params=params)
        self.work()

    def accept_all(self, item, *, kinds=None):
        while asked := [task for task in self.questions(item) if kinds is None or task.kind in kinds]:
            self.answer(asked[0])
        item.refresh_from_db()
        return item

    def record(self, content):
        """Takes a file in and agrees with everything that is proposed about it."""
        return self.accept_all(self.take_in(content))

    def api(self, role=Role.ADMIN):
        with self.entered():
            token = credentials.create_token(actor=self.admin, name="Test token", role=role)
        return OutsideClient(headers={"Authorization": f"Bearer {token}"})

    def console(self, role=None):
        client = OutsideClient()
        client.force_login((self.member(role) if role else self.membership).user)
        return client
