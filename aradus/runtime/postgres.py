"""The private PostgreSQL server in a home. Commands share it, and the last one to finish stops it."""

import fcntl
import glob
import os
import pwd
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil
import psycopg

from aradus.errors import StartupError
from aradus.runtime import roles
from aradus.runtime.home import Home

SEARCHED = (
    f"{sys.prefix}/postgres/bin",
    "/usr/lib/postgresql/*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
)
OLDEST_VERSION = 14
START_SECONDS = 120
OPTIONS = "-c listen_addresses= -c port=5432 -c jit=off -c random_page_cost=1.1"
# Until a table is first analysed, the planner takes the tenant for a narrow condition and reads all of its rows.
ANALYSE_SOON = "-c autovacuum_naptime=10s"
# The server's own messages may quote rows, and its log is outside any tenant.
QUIET = "-c log_min_error_statement=panic -c log_error_verbosity=terse"


class PrivatePostgres:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.folder = home.path / "postgres"
        self.data = self.folder / "data"

    @contextmanager
    def joined(self) -> Iterator[None]:
        with open(self.home.path / "postgres-users.lock", "w") as users:
            with self.home.locked("postgres"):
                fcntl.flock(users, fcntl.LOCK_SH)
                self._start()
            try:
                yield
            finally:
                with self.home.locked("postgres"):
                    self._stop_if_last(users.fileno())

    def revive(self) -> None:
        with self.home.locked("postgres"):
            self._start()

    def connect(self) -> psycopg.Connection[Any]:
        """As the superuser, whom only the owner of the socket's folder can reach."""
        address = str(self.home.socket_folder)
        return psycopg.connect(host=address, port=5432, user="postgres", dbname="postgres", autocommit=True)

    def _start(self) -> None:
        self._claim(self.home.socket_folder)
        if not self.data.exists():
            self._initialize()
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if time.monotonic() > deadline:
                raise StartupError(f"PostgreSQL did not start. See {self.folder / 'server.log'}.")
            if self._processes():
                time.sleep(0.1)  # It is recovering, or the last of a crashed server is leaving.
            else:
                self._launch()
        with self.connect() as connection:
            roles.prepare(connection, "aradus")

    def _answers(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def _processes(self) -> list[psutil.Process]:
        named = (each for each in psutil.process_iter(["name"]) if each.info["name"] == "postgres")
        return [each for each in named if self._is_ours(each)]

    def _is_ours(self, process: psutil.Process) -> bool:
        try:
            return process.status() != psutil.STATUS_ZOMBIE and Path(process.cwd()) == self.data.resolve()
        except psutil.AccessDenied:
            # A container's root may not look into another user's processes.
            pid_file = self.data / "postmaster.pid"
            return pid_file.exists() and pid_file.read_text().partition("\n")[0] == str(process.pid)
        except psutil.NoSuchProcess:
            return False

    def _initialize(self) -> None:
        # Built aside and renamed, so that an interrupted first start leaves no half-made cluster.
        self._claim(self.folder)
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        self._run("initdb", "new", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C")
        (self.folder / "new").rename(self.data)

    def _launch(self) -> None:
        # No process of ours is alive, so these are left from a crash, and their pid may be anyone's now.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        (self.home.socket_folder / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        options = f"{OPTIONS} {ANALYSE_SOON} {QUIET} -k {self.home.socket_folder}"
        self._run("pg_ctl", "data", "start", f"--timeout={START_SECONDS}", "-o", options)

    def _stop_if_last(self, users: int) -> None:
        try:
            fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        if self._processes():
            self._run("pg_ctl", "data", "stop", "--mode=fast")
        shutil.rmtree(self.home.socket_folder, ignore_errors=True)
        fcntl.flock(users, fcntl.LOCK_UN)

    @cached_property
    def _account(self) -> pwd.struct_passwd | None:
        """PostgreSQL refuses to run as root."""
        if os.geteuid() != 0:
            return None
        try:
            return pwd.getpwnam("postgres")
        except KeyError:
            return pwd.getpwnam("nobody")

    def _claim(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        owners = {os.geteuid(), self._account.pw_uid if self._account else os.geteuid()}
        if folder.is_symlink() or folder.stat().st_uid not in owners:
            raise StartupError(f"{folder} belongs to another user. Remove it, or run Aradus as that user.")
        if self._account:
            os.chown(folder, self._account.pw_uid, self._account.pw_gid)

    def _run(self, program: str, data: str, *arguments: str) -> None:
        log = self.folder / "server.log"
        handle = os.open(self.folder, os.O_RDONLY)
        folder, switch = str(self.folder), dict[str, Any]()
        if account := self._account:
            # The account may be barred from the home's parents, /root for one. An open handle passes them.
            folder = f"/proc/self/fd/{handle}"
            switch = {
                "user": account.pw_uid,
                "group": account.pw_gid,
                "extra_groups": [],
                "pass_fds": [handle],
            }
        with log.open("a") as output:
            status = subprocess.call(
                [str(self._programs / program), "-D", f"{folder}/{data}", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd="/",
                env={name: value for name, value in os.environ.items() if not name.startswith("PG")}
                | {"LC_ALL": "C"},
                start_new_session=True,
                **switch,
            )
        os.close(handle)
        if status:
            ending = "\n".join(log.read_text(errors="replace").splitlines()[-6:])
            raise StartupError(f"PostgreSQL's {program} failed. {log} ends:\n{ending}")

    @cached_property
    def _programs(self) -> Path:
        """The newest installation, or the one whose major version made the existing data."""
        marker = self.data / "PG_VERSION"
        needed = int(marker.read_text()) if marker.exists() else None
        chosen = os.environ.get("ARADUS_POSTGRES_BIN")
        for pattern in [chosen] if chosen else [*SEARCHED, *os.get_exec_path()]:
            for program in sorted(glob.glob(f"{pattern}/postgres"), reverse=True):
                banner = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
                version = int(match[0]) if (match := re.search(r"\d+", banner)) else 0
                if version == needed or (needed is None and version >= OLDEST_VERSION):
                    return Path(program).parent
        raise StartupError(
            f"PostgreSQL {needed or f'{OLDEST_VERSION} or later'} is not installed. Install it (`make install` "
            "does), or set ARADUS_POSTGRES_BIN to its programs, or DATABASE_URL to a running server."
        )
