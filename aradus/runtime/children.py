"""Child processes that can be stopped with all their descendants, and that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.core.files.storage import default_storage
from django.db import connection

# Forking shares the loaded code, which saves both start-up time and memory.
FORK = multiprocessing.get_context("fork")


class Child:
    def __init__(self, name: str, body: Callable[[], None]) -> None:
        self.name = name
        self._body = body

    def start(self) -> None:
        # Open sockets would be shared by every process that is forked, and their answers mixed up.
        connection.close()
        if s3 := getattr(default_storage, "connection", None):
            s3.meta.client.close()
        self._process = FORK.Process(target=self._run, name=self.name)
        self._process.start()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def kill(self, *, after: float = 0) -> None:
        self._process.join(after)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid or 0, signal.SIGKILL)
        self._process.kill()
        self._process.join()

    def _run(self) -> None:
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        parent = multiprocessing.parent_process()
        assert parent is not None
        # Every descendant keeps watch, since this process may itself have been killed by then.
        os.register_at_fork(after_in_child=partial(_die_with, parent))
        _die_with(parent)
        self._body()


def _die_with(parent: BaseProcess) -> None:
    def watch() -> None:
        wait([parent.sentinel])
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
