import shutil
import subprocess
from pathlib import Path

import psycopg
import pytest
from django.conf import settings

from aradus.digests import digest
from aradus.runtime import database as runtime
from aradus.runtime.home import Home
from aradus.tenancy import guards
from tests.support.office import Office
from tests.support.server import aradus

ROOT = Path(__file__).parents[2]


def migrated(home):
    """Gives an empty home a copy of a database that is migrated once for each schema, and kept between runs."""
    migrations = [each.read_text() for each in sorted(ROOT.glob("*/migrations/*.py"))]
    schema = digest([migrations, guards.wanted(), guards.routines(), settings.INSTALLED_APPS, str(ROOT)])
    kept = Home(ROOT / ".database_cache")
    kept.path.mkdir(exist_ok=True)
    with kept.locked("copying"):
        if not (kept.path / schema).exists():
            shutil.rmtree(kept.path / "postgres", ignore_errors=True)
            for stamp in kept.path.glob("?" * len(schema)):
                stamp.unlink()
            done = aradus("migrate", ARADUS_HOME=str(kept.path))
            assert done.returncode == 0, done.stderr
            (kept.path / schema).touch()
        subprocess.run(["cp", "-a", kept.path / "postgres", home], check=True)
    return home


@pytest.fixture(scope="session")
def database(django_db_blocker):
    migrated(settings.HOME.path)
    # Only a power cut could show the difference.
    (settings.HOME.path / "postgres/data/postgresql.auto.conf").write_text("fsync = off")
    with django_db_blocker.unblock(), runtime.running():
        yield


@pytest.fixture
def office(database):
    """An organization, with its tenant entered."""
    office = Office()
    with office.entered():
        yield office


@pytest.fixture
def offices(database):
    """Two organizations, with neither entered."""
    return Office(), Office()


def as_owner():
    """A connection as the role that migrates."""
    address = str(settings.HOME.socket_folder)
    return psycopg.connect(host=address, dbname="aradus", user="aradus_owner", autocommit=True)


@pytest.fixture
def owner(database):
    with as_owner() as connection:
        yield connection
