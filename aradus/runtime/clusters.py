"""One Django-Q cluster for each queue, and the pulse that shows whether it is still taking tasks."""

import multiprocessing
import os
import re
import time
from typing import Any
from uuid import uuid4

import psutil
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from django_q.cluster import Cluster
from django_q.conf import Conf
from django_q.signals import post_execute, post_execute_in_worker, pre_execute
from django_q.signing import SignedPackage

from aradus.outbox.broker import InTurns
from aradus.outbox.models import Queue

TIME_OUT: dict[str, int] = {Queue.FAST: 120, Queue.SLOW: 3600, Queue.OUTSIDE: 3600}
STALLED_AFTER = 12
"""Seconds for which an idle cluster may leave its chores undone."""
HEAVY_BYTES, RESTED_AFTER = 120_000_000, 60
"""A worker that holds this much of its own, as after OCR, is replaced once it has had no job for so many seconds."""
CHORE = "chore"
FRAMES_AND_TYPES = re.compile(
    r'^  File "[^"]+\.py", line \d+, in \S+$|^[\w.]+(?:Error|Exception)\b', re.MULTILINE
)
PING = {"aradus.runtime.clusters.ping": 2}
UPKEEP = {"aradus.outbox.worker.sweep": 2, "aradus.outbox.clock.tick_everywhere": 60}


class Broker(InTurns):
    """Hands its own cluster chores, each every so many seconds, between the tasks from the database.

    They stay out of the shared queue, where another machine would take them and leave this one looking dead.
    """

    def __init__(self, queue: Queue) -> None:
        super().__init__(queue.value)
        self._every = UPKEEP if queue == Queue.FAST else PING
        self._due = dict.fromkeys(self._every, 0.0)

    def dequeue(self) -> list[tuple[int | None, str]] | None:
        for function, due in self._due.items():
            if time.monotonic() >= due:
                self._due[function] = time.monotonic() + self._every[function]
                task = {"id": uuid4().hex, "name": CHORE, "func": function, "args": (), "kwargs": {}}
                return [(None, SignedPackage.dumps({**task, "started": timezone.now()}))]
        try:
            return super().dequeue()
        except DatabaseError:
            # The supervisor reports it. Django-Q would take no task for ten seconds.
            connection.close()
            time.sleep(0.5)
            return None


class Workers:
    def __init__(self, queue: Queue, count: int) -> None:
        self.queue = queue
        self.count = count
        self._last_job: float | None = None  # Each worker has its own.
        self.reset()

    def reset(self) -> None:
        # Shared with the workers, and without a lock, which a killed worker would never release.
        self._started = multiprocessing.RawValue("d", 0.0)
        self._finished = multiprocessing.RawValue("d", 0.0)
        self._worker = multiprocessing.RawValue("i", 0)
        self._unheard_since = multiprocessing.RawValue("d", 0.0)
        self._born = time.monotonic()

    @property
    def busy(self) -> bool:
        return bool(self._started.value > self._finished.value) and psutil.pid_exists(self._worker.value)

    @property
    def has_worked(self) -> bool:
        return bool(self._started.value)

    @property
    def stalled(self) -> bool:
        """A killed process can take a lock with it: that for handing out tasks, or that for their results."""
        if (since := self._unheard_since.value) and time.monotonic() - since > STALLED_AFTER:
            return True
        silence = time.monotonic() - max(self._born, self._started.value, self._finished.value)
        return silence > STALLED_AFTER + (TIME_OUT[self.queue] if self.busy else 0)

    def run(self) -> None:
        """The body of the cluster's process."""
        if self.queue == Queue.SLOW:
            os.nice(10)
        if self.queue != Queue.FAST:
            Conf.POLL = 0.25
        Conf.CLUSTER_NAME, Conf.WORKERS = self.queue.value, self.count
        Conf.TIMEOUT, Conf.RETRY = TIME_OUT[self.queue], 4 * TIME_OUT[self.queue]
        pre_execute.connect(self._on_start)
        post_execute_in_worker.connect(self._on_finish)
        post_execute.connect(self._on_result)
        Cluster(Broker(self.queue)).start()

    def _on_start(self, **signal: Any) -> None:
        self._worker.value, self._started.value = os.getpid(), time.monotonic()

    def _on_finish(self, task: dict[str, Any], **signal: Any) -> None:
        self._finished.value = time.monotonic()
        self._unheard_since.value = self._unheard_since.value or self._finished.value
        if not task["success"]:
            # Django-Q logs and stores the traceback, whose messages may quote a document.
            task["result"] = "\n".join(FRAMES_AND_TYPES.findall(task["result"]))
        if task["name"] != CHORE:
            self._last_job = time.monotonic()
        elif self._last_job and time.monotonic() - self._last_job > RESTED_AFTER:
            self._last_job = None
            if psutil.Process().memory_full_info().uss > HEAVY_BYTES:
                Conf.MAX_RSS = 1  # Django-Q now finds this worker over its limit, and recycles it.

    def _on_result(self, **signal: Any) -> None:
        self._unheard_since.value = 0


def ping() -> None:
    """Running at all is the answer."""
