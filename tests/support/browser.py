"""Chromium against a real server that shares the tests' database."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from django_q.models import OrmQ
from playwright.sync_api import expect, sync_playwright

from aradus.tenancy import credentials
from tests.support.database import as_owner
from tests.support.server import Server

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
REPORT_BREACHES = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`Policy violated: ${event.effectiveDirective} ${event.blockedURI} in ${event.sourceFile}`))"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The server's workers would race other tests for their dispatches, so it starts after those have run.
    items.sort(key=lambda item: "server" in item.fixturenames)
    # Each pytest worker has a database and a server of its own, and takes these groups in order.
    for item in items:
        group = f"{item.nodeid.partition('::')[0]}-{'server' in item.fixturenames}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def server(database):
    OrmQ.objects.all().delete()
    with as_owner() as connection:
        connection.execute("UPDATE aradus_dispatch SET status = 'done'")  # What earlier tests left undone.
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    found = (shutil.which(name, path=path) for name in ("chromium", "chromium-browser", "google-chrome"))
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found), None), args=FLAGS)


@pytest.fixture
def page(chromium, server, office):
    """Signed in as the office's admin. A script error, a breach of the CSP or a call to another host fails the test."""
    context = chromium.new_context(base_url=server.url, viewport={"width": 1366, "height": 768})
    context.add_init_script(REPORT_BREACHES)
    page = context.new_page()
    faults = page.faults = []
    page.on("pageerror", faults.append)
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    page.goto(credentials.create_link(actor=office.admin, user=office.membership.user))
    yield page
    context.close()
    assert not faults
