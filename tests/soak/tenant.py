"""One organization: its model and its ERP, the client that sends its post, and the clerk who answers."""

import time
from collections import Counter
from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import httpx
from django.db.models import Q
from django.db.models.functions import Now

from aradus.outbox.models import Dispatch
from aradus.outbox.worker import KILLED
from aradus.policies import operations as policies
from aradus.tenancy import credentials
from aradus.tenancy.actors import Role
from aradus.upkeep.checks import given_up
from aradus.upkeep.kinds import ids
from erp.models import Command, Integration, Link
from erp.questions import DUE
from tests.soak.outside import Flaky
from tests.support import business_central, standins
from tests.support.commands import command
from tests.support.erp import Synced
from tests.support.model_server import model_server
from tests.support.office import Office

SETTINGS = [
    {"ask": "always", "stores": True, "posts": False},
    {"ask": "always", "stores": False, "posts": False},
    {"ask": "unsure", "stores": False, "posts": True},
]
"""When the model is asked, whether it keeps its answers, and whether Aradus posts its drafts in the ERP."""
PATIENCE = 300
STILL_WORKING = timedelta(seconds=6)
"""For how long a stand-in may be working on the request of a caller that has died."""


class Tenant:
    def __init__(self, stack, post, *, ask, stores, posts):
        self.post, self.posts, self.office, self.model = post, posts, Office(), model_server()
        self.books, self.answers = stack.enter_context(business_central.remote()), Counter()
        self.books.service.allowance, self.retried = 10**9, 0
        self.flaky = {"model": Flaky(self.model), "ERP": Flaky(self.books.service.app)}
        for supplier in post.suppliers[::2]:  # The others are new to both sides.
            self.books.add_supplier(supplier.name, supplier.tax_id)
        url, by = stack.enter_context(standins.serving(self.model)), {"actor": self.office.admin}
        with self.office.entered():
            Synced(self.office, self.books).connect(draft_only=not posts)
            standins.connect(self.office, "model", url=f"{url}/v1", key="none", cheap="small", stores=stores)
            policies.set_rule(**by, policy_type="model", definition={"ask": ask})
            self.token = credentials.create_token(**by, name="Soak", role=Role.ADMIN)

    def __str__(self):
        return self.office.organization.slug

    def call(self, method, path, **options):
        """Asks again until it has an answer, as a careful client does."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                response = self.api.request(method, path, **options)
            except httpx.TransportError:
                self.answers["none"] += 1
            else:
                self.answers[response.status_code] += 1
                if not response.is_server_error:
                    return response
            time.sleep(0.5)
        raise TimeoutError(f"{method} {path} had no answer for {PATIENCE} s.")

    def reach(self, url):
        headers = {"Authorization": f"Bearer {self.token}"}
        self.api = httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False)

    def all(self, path):
        found = []
        while path:
            page = self.call("GET", path).raise_for_status().json()
            found, path = found + page["results"], page["next"]
        return found

    def send(self, sending):
        if sending.files:
            options = {"content": sending.content, "headers": {"Content-Type": "message/rfc822"}}
            sending.ids = self.call("POST", "/v1/mail", **options).raise_for_status().json()["extraction_ids"]
            return
        headers = {"Idempotency-Key": str(uuid4())} if len(sending.content) % 2 else {}
        response = self.call(
            "POST", "/v1/extractions", files={"file": (sending.name, sending.content)}, headers=headers
        )
        sending.ids = [response.raise_for_status().json()["extraction_id"]]

    def work(self):
        """Accepts what is proposed and approves what is recorded."""
        for task in reversed(self.all("/v1/tasks?status=open")):
            self.call("POST", f"/v1/tasks/{task['id']}/resolve", json={"action": "accept"})
        ready = filter(self._may_go, self.all("/v1/bills?state=recorded&limit=500"))
        if seen := [{"id": each["id"], "revision": each["revision"]} for each in ready]:
            self.call("POST", "/v1/bills/approve", json={"bills": seen[:500]})

    def _may_go(self, bill):
        """A posted bill is never rewritten, so where bills are posted the clerk waits for the last version."""
        totals = self.post.totals.get((bill["supplier"]["name"], bill["number"]), [])
        return not self.posts or [Decimal(bill["total"])] == totals[-1:]

    def hurry(self):
        """Stands in for the clock, since the ERP sync waits for up to 17 minutes after a lost answer."""
        with self.office.entered():
            recent = Q(unconfirmed__isnull=False, sent_at__gt=Now() - STILL_WORKING)
            in_doubt = Link.objects.filter(~recent, unconfirmed__isnull=False)
            in_doubt.update(sent_at=Now() - timedelta(hours=1))
            waiting = Command.objects.filter(status="waiting", next_attempt_at__gt=Now())
            waiting.exclude(link__in=Link.objects.filter(recent)).update(next_attempt_at=Now())
            if not Dispatch.objects.filter(event__topic=DUE, status__in=["pending", "held"]).exists():
                self.call("POST", f"/v1/erp/integrations/{Integration.objects.get().id}/sync")

    def retry(self):
        """A job is given up if each attempt was cut off, which no real run of bad luck should bring about."""
        with self.office.entered():
            if cut_off := list(ids(given_up().filter(cause=KILLED))):
                self.retried += len(cut_off)
                command("retry", self.office, *cut_off)
