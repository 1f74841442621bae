"""Keeps the web server, the clusters and the private database running until it is told to stop."""

import gc
import logging
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from aradus.errors import StartupError
from aradus.outbox.models import Heartbeat, Queue
from aradus.runtime import health
from aradus.runtime.children import Child
from aradus.runtime.clusters import Workers
from aradus.runtime.postgres import PrivatePostgres
from aradus.runtime.web import WebServer

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
STOP_SECONDS = 6


class Supervisor:
    def __init__(self, listener: socket.socket | None, queues: list[Queue], workers: int) -> None:
        self._web = [Child("web", WebServer(listener, processes=workers).run)] if listener else []
        self._clusters = {
            cluster: Child(f"{cluster.queue} queue", cluster.run)
            for cluster in (Workers(queue, workers) for queue in queues)
        }
        self._stopping = False
        self._next_round = 0.0

    def run(self, on_ready: Callable[[], None]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: setattr(self, "_stopping", True))
        gc.freeze()  # Or the children's collectors would touch, and so copy, every shared page.
        gc.set_threshold(20_000)
        children = [*self._web, *self._clusters.values()]
        for child in children:
            child.start()
        try:
            self._watch(until=lambda: all(cluster.has_worked for cluster in self._clusters))
            if not self._stopping:
                self._beat()
                on_ready()
            self._watch(until=lambda: False)
        finally:
            self._stop(children)

    def _watch(self, until: Callable[[], bool]) -> None:
        while not self._stopping and not until():
            if time.monotonic() >= self._next_round:
                self._round()
                self._next_round = time.monotonic() + ROUND_SECONDS
            time.sleep(0.1)

    def _round(self) -> None:
        for child in self._web:
            if not child.alive:
                self._restart(child)
        try:
            Heartbeat.objects.exists()  # Notices a lost database, also where no cluster beats.
            for cluster, child in self._clusters.items():
                if not child.alive or cluster.stalled:
                    health.forget(cluster.queue)
                    cluster.reset()
                    self._restart(child)
            self._beat()
        except DatabaseError:
            self._recover_database()

    def _beat(self) -> None:
        for cluster in self._clusters:
            if cluster.has_worked:
                health.beat(cluster.queue)

    def _restart(self, child: Child) -> None:
        logger.warning("Restarting the %s.", child.name)
        child.kill()
        child.start()

    def _recover_database(self) -> None:
        logger.warning("The database does not answer.")
        connection.close()
        if settings.PRIVATE_DATABASE:
            try:
                PrivatePostgres(settings.HOME).revive()
            except StartupError as error:
                logger.error("%s", error)

    def _stop(self, children: list[Child]) -> None:
        for child in children:
            child.ask_to_stop()
        # Work that is cut off here is found by the next start's sweep.
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.kill(after=max(deadline - time.monotonic(), 0))
        with suppress(DatabaseError):
            health.forget(*Queue)
