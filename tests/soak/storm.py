"""The run itself: post goes in, batch by batch, and one fault strikes while each batch is in work."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, product

from django.db import Error as DatabaseError
from django.db import connection

from tests.soak import checks
from tests.soak.outside import hang_up, refuse, time_out

BACKLOG = 40
"""Unread documents, beyond which sending waits. Otherwise most work would be done after the last fault."""
SETTLING = 100
"""Seconds without any progress, after which what is left counts as stuck."""


class Storm:
    def __init__(self, random, installation, storage, tenants):
        self.random, self.installation, self.storage, self.tenants = random, installation, storage, tenants
        self.outages, self.batch, self.is_over = [], 0, threading.Event()

    def run(self, sendings, *, batch, long_outage):
        """`sendings` are pairs of a tenant and what it is sent."""
        batches = [sendings[at : at + batch] for at in range(0, len(sendings), batch)]
        faults = list(islice(self._faults(), len(batches)))
        if long_outage:
            faults[len(faults) // 2] = partial(self._fail_storage, long_outage)
        with ThreadPoolExecutor(3) as clients, ThreadPoolExecutor(len(self.tenants)) as staff:
            clerks = [staff.submit(self._clerk, each) for each in self.tenants]
            try:
                for self.batch, (part, fault) in enumerate(zip(batches, faults, strict=True), 1):
                    print(f"Batch {self.batch} of {len(batches)}", end="\r", flush=True)  # noqa: T201
                    self._strike([clients.submit(tenant.send, sending) for tenant, sending in part], fault)
                self.batch = None
                self._until(self._left_to_do, 0)
            finally:
                self.is_over.set()
        for each in clerks:
            each.result()

    def _strike(self, sent, fault):
        self._break_outside()
        self.random.choice(sent).result()
        time.sleep(self.random.uniform(0, 0.2))
        fault()
        for each in sent:
            each.result()
        self._until(self._backlog, BACKLOG)

    def _faults(self):
        """Each kind once, in a new order each time round."""
        deck = [*self.installation.kills, lambda: self._fail_storage(self.random.uniform(0.5, 3))]
        while True:
            yield from self.random.sample(deck, len(deck))

    def _fail_storage(self, seconds):
        self.storage(down=True)
        time.sleep(seconds)
        self.storage(down=False)
        self.outages.append(seconds)

    def _break_outside(self):
        def kill(environ):
            self.installation.kill_caller(int(environ["REMOTE_PORT"]))

        ways = [("before", refuse), ("before", hang_up), ("before", kill)]
        ways += [("after", time_out), ("after", hang_up), ("after", kill)]
        for name in ("model", "ERP"):
            flaky = self.random.choice(self.tenants).flaky[name]
            if not flaky.faults:
                flaky.faults.extend([(None, None)] * self.random.randrange(4) + [self.random.choice(ways)])

    def _clerk(self, tenant):
        """Syncs with the ERP once for each batch, and all the time at the end."""
        seen = None
        while not self.is_over.wait(1):
            tenant.work()
            if self.batch != seen or self.batch is None:
                seen = self.batch
                _despite_the_database(tenant.hurry)
                _despite_the_database(tenant.retry)
        connection.close()

    def _backlog(self):
        return sum(len(each.all("/v1/extractions?status=queued")) for each in self.tenants)

    def _left_to_do(self):
        awaited = product((checks.nothing_is_stuck, checks.each_bill_is_in_the_erp_once), self.tenants)
        left = sum(len(_despite_the_database(partial(checks.findings, *each))) for each in awaited)
        return left + (not self.installation.server.healthy())

    def _until(self, measure, level):
        least, since = float("inf"), time.monotonic()
        while (now := measure()) > level and time.monotonic() - since < SETTLING:
            if now < least:
                least, since = now, time.monotonic()
            time.sleep(1)


def _despite_the_database(work):
    while True:
        try:
            return work()
        except DatabaseError:
            connection.close()
            time.sleep(0.5)
