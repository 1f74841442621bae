"""A real `aradus serve` that is started again when it dies, and the ways to kill its parts."""

from collections import Counter
from contextlib import suppress

import psutil
from django.conf import settings

from tests.support.server import Server


class Installation:
    def __init__(self, random, log):
        self.random, self.log, self.killed = random, log, Counter()
        self.server = Server("--workers", "2", stderr=log)
        self.url = self.server.url
        self.kills = [self.kill_worker, self.kill_worker, self.kill_cluster, self.kill_web_worker]
        self.kills += [self.kill_web_server, self.kill_backend, self.kill_postgres, self.kill_supervisor]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.server.__exit__()

    def kill_worker(self):
        self._kill("worker", [each for each in self._branch(web=False) if not _children(each)])

    def kill_cluster(self):
        self._kill("cluster", [each for each in self._branch(web=False) if _children(each)])

    def kill_web_worker(self):
        self._kill("web worker", [each for each in self._branch(web=True) if not _children(each)])

    def kill_web_server(self):
        self._kill("web server", [each for each in self._branch(web=True) if _children(each)])

    def kill_postgres(self):
        self._kill("PostgreSQL", self._postmaster())

    def kill_backend(self):
        self._kill(
            "PostgreSQL backend",
            [each for postmaster in self._postmaster() for each in _children(postmaster)],
        )

    def kill_caller(self, port):
        """The process that is calling a stand-in from this port."""
        for process in self._branch(web=False):
            with suppress(psutil.NoSuchProcess):
                if any(each.laddr.port == port for each in process.net_connections()):
                    self._kill("worker in a call", [process])

    def kill_supervisor(self):
        """Half the time with its database, as when the machine goes down. A service manager starts it again."""
        if self.random.random() < 0.5:
            self.kill_postgres()
        self._kill("supervisor", [psutil.Process(self.server.process.pid)])
        self.server.process.communicate()  # Until its children have followed it.
        self.server = Server("--workers", "2", port=self.url.rpartition(":")[2], stderr=self.log)

    def _branch(self, *, web):
        """Gunicorn has children. A cluster has grandchildren."""
        branches = []
        with suppress(psutil.NoSuchProcess):
            branches = _children(psutil.Process(self.server.process.pid))
        chosen = [each for each in branches if web != any(map(_children, _children(each)))]
        return [each for branch in chosen for each in (branch, *_children(branch, recursive=True))]

    def _postmaster(self):
        """After a kill, the file may name a process that is somebody else's by now."""
        data = settings.HOME.path / "postgres" / "data"
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((data / "postmaster.pid").read_text().partition("\n")[0]))
            if process.name() == "postgres" and process.cwd() == str(data):
                return [process]
        return []

    def _kill(self, name, candidates):
        if candidates:
            with suppress(psutil.NoSuchProcess):
                self.random.choice(candidates).kill()
                self.killed[name] += 1


def _children(process, recursive=False):
    with suppress(psutil.NoSuchProcess):
        return process.children(recursive)
    return []
