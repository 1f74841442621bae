import psycopg
import pytest
from django.conf import settings

from aradus.runtime import database as runtime
from tests.support.office import Office


@pytest.fixture(scope="session")
def database(django_db_blocker):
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
