"""A real Odoo on loopback, from what scripts/odoo.sh unpacked. Each start gets a fresh copy of one database."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import httpx

from aradus.runtime.home import Home
from aradus.runtime.postgres import PrivatePostgres
from tests.support.server import eventually

FOLDER = Path(__file__).parents[2] / ".tools" / "odoo"
ODOO = [FOLDER / "venv/bin/python", FOLDER / "root/usr/bin/odoo"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(FOLDER / "root/usr/lib/python3/dist-packages")}
TEMPLATE = "books"
NEW_KEY = """
import datetime
ends = datetime.datetime.now() + datetime.timedelta(days=3650)
print(env["res.users.apikeys"].with_user(2).sudo()._generate(None, "tests", ends))
env.cr.commit()
"""


class Running(NamedTuple):
    url: str
    database: str
    key: str


def _options(home, database, port=0):
    # Left to itself Odoo listens on every interface, and its scheduled jobs call its maker.
    return [
        *("--config", os.devnull, "--data-dir", FOLDER / "data", "--logfile", FOLDER / "odoo.log"),
        *("--db_host", home.socket_folder, "--db_port=5432", "--db_user=odoo", f"--database={database}"),
        *("--http-interface=127.0.0.1", f"--http-port={port}", "--max-cron-threads=0", "--no-database-list"),
    ]


def _install(home, database, modules):
    install = [f"--init={modules}", "--skip-auto-install", "--stop-after-init", "--no-http"]
    subprocess.run([*ODOO, *_options(home, database), *install], env=ENVIRONMENT, check=True)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _build(home, postgres):
    """Takes a minute or more, once."""
    postgres.execute(f"DROP DATABASE IF EXISTS {TEMPLATE}")
    postgres.execute("DROP ROLE IF EXISTS odoo")
    postgres.execute("CREATE ROLE odoo LOGIN CREATEDB")
    options = [*_options(home, TEMPLATE), "--no-http"]
    _install(home, TEMPLATE, "account,purchase,sale")
    key = subprocess.check_output([*ODOO, "shell", *options], env=ENVIRONMENT, input=NEW_KEY, text=True)
    (FOLDER / "key").write_text(key.split()[-1])


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/web/health", timeout=60).is_success


@contextmanager
def running(*, modules="", workers=0):
    """`modules` are installed in this copy alone."""
    home, database = Home(FOLDER / "home"), f"copy_{uuid4().hex}"
    home.path.mkdir(exist_ok=True)
    cluster = PrivatePostgres(home)
    with cluster.joined(), cluster.connect() as postgres:
        with home.locked("template"):
            if not (FOLDER / "key").exists():
                _build(home, postgres)
        postgres.execute(f"CREATE DATABASE {database} TEMPLATE {TEMPLATE} OWNER odoo")
        if modules:
            _install(home, database, modules)
        port = _free_port()
        options = [*_options(home, database, port), f"--workers={workers}", f"--gevent-port={_free_port()}"]
        process = subprocess.Popen([*ODOO, *options], env=ENVIRONMENT, process_group=0)
        try:
            eventually(lambda: _answers(f"http://127.0.0.1:{port}"), seconds=180)
            yield Running(f"http://127.0.0.1:{port}", database, (FOLDER / "key").read_text())
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            postgres.execute(f"DROP DATABASE {database} WITH (FORCE)")
