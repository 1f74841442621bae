"""`aradus serve` and the other commands, run as an operator runs them."""

import re
import signal
from contextlib import suppress

import httpx
import psutil
import pytest
from django.conf import settings

from aradus.runtime.home import Home
from aradus.runtime.postgres import PrivatePostgres
from tests.support.database import migrated
from tests.support.office import pdf
from tests.support.server import Server, aradus, eventually


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return {"ARADUS_HOME": str(tmp_path_factory.mktemp("a home with spaces"))}


@pytest.fixture(scope="module")
def token(home):
    assert aradus("create_organization", "default", **home).returncode == 0
    return aradus("create_token", "default", **home).stdout.splitlines()[-1]


def client(server, token):
    return httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=30)


def send(api, number):
    return api.post("/v1/extractions", files={"file": pdf(number=number)}).json()["extraction_id"]


def wait_until_read(api, extraction_id):
    return eventually(lambda: api.get(f"/v1/extractions/{extraction_id}").json().get("data"))


def postmaster(home):
    with open(f"{home['ARADUS_HOME']}/postgres/data/postmaster.pid") as file:
        return psutil.Process(int(file.readline()))


def everything(server, home):
    database = postmaster(home)
    return [*psutil.Process(server.process.pid).children(recursive=True), database, *database.children()]


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_prints_a_sign_in_link_and_a_signal_stops_everything(home, token, stop):
    with Server(**home) as server:
        assert server.healthy()
        link = re.search(r"\S+/sign-in/\S+", server.banner)[0]
        assert "Drop files or a folder here" in httpx.get(link, follow_redirects=True).text
        processes = everything(server, home)
        server.process.send_signal(stop)
        assert server.process.wait(timeout=30) == 0
        eventually(lambda: all(map(gone, processes)), seconds=5)


def test_a_start_after_a_crash_finishes_what_was_acknowledged(home, token):
    with Server(**home) as server:
        api = client(server, token)
        sent = [send(api, f"CRASH-{number}") for number in range(8)]
        postmaster(home).kill()
        server.process.kill()
    with Server(port=httpx.URL(server.url).port, **home) as server:
        numbers = [wait_until_read(client(server, token), each)["invoice_number"] for each in sent]
    assert numbers == [f"CRASH-{number}" for number in range(8)]


def test_serve_replaces_a_killed_database_and_killed_workers(home, token):
    with Server(**home) as server:
        leaves = [
            each
            for each in psutil.Process(server.process.pid).children(recursive=True)
            if not each.children()
        ]
        for process in [*leaves, postmaster(home)]:
            process.kill()
        eventually(server.healthy)
        api = client(server, token)
        assert wait_until_read(api, send(api, "REVIVED-1"))["invoice_number"] == "REVIVED-1"


def test_a_database_that_is_reached_through_a_link_is_stopped_too(tmp_path):
    (link := tmp_path / "link").symlink_to(migrated(tmp_path))
    with PrivatePostgres(Home(link)).joined():
        process = postmaster({"ARADUS_HOME": link})
    eventually(lambda: gone(process), seconds=5)


def test_database_url_replaces_the_private_database(database, tmp_path):
    host = str(settings.HOME.socket_folder).replace("/", "%2F")
    prepared = aradus("prepare_database", f"postgresql://postgres@{host}/postgres", "--name", "elsewhere")
    environment = dict(line.split("=") for line in prepared.stdout.splitlines()) | {
        "ARADUS_HOME": str(tmp_path)
    }

    without_owner = aradus("create_organization", "acme", **environment | {"DATABASE_OWNER_URL": ""})
    assert "set DATABASE_OWNER_URL" in without_owner.stderr
    with Server(**environment) as server:
        assert server.healthy()
    assert not (tmp_path / "postgres").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["create_token", "nobody"], "There is no organization “nobody”"),
        (["create_organization", "two words"], "valid “slug”"),
        (["serve", "--port", "99999"], "Cannot listen"),
    ],
)
def test_a_command_names_what_is_wrong(database, arguments, message):
    run = aradus(*arguments)
    assert run.returncode == 1
    assert message in run.stderr
    assert "Traceback" not in run.stderr
