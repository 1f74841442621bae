"""Child processes that can be stopped with all their descendants, and that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress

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
        threading.Thread(target=_die_with_parent, daemon=True).start()
        self._body()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)
