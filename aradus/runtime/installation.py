"""Whether this machine has the secret key and the stored files that go with the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.crypto import salted_hmac

from aradus import locks
from aradus.errors import StartupError
from aradus.runtime.models import Installation

OTHER_KEY = (
    "This machine's secret key is not the database's. Set ARADUS_SECRET_KEY as on the other machines; where "
    "it is not set, the key is the file secret_key in the home."
)
OTHER_FILES = (
    "This machine does not see the database's files: its storage lacks {}. Set ARADUS_S3_BUCKET and "
    "ARADUS_S3_ENDPOINT as on the other machines."
)
ADOPT = "If the old one is lost, or was changed on purpose, run `aradus adopt`."


def differences() -> Iterator[str]:
    """The first machine to ask sets what the others must have."""
    with locks.waiting("start-up"):
        row = Installation.objects.first() or adopt()
    if row.key_digest != _key_digest():
        yield OTHER_KEY
    with _reaching_storage():
        if not default_storage.exists(row.storage_key):
            yield OTHER_FILES.format(row.storage_key)


def require_same() -> None:
    if found := list(differences()):
        raise StartupError(" ".join([*found, ADOPT]))


def adopt() -> Installation:
    with _reaching_storage():
        name = default_storage.save(
            f"installation/{uuid4()}", ContentFile(b"Aradus needs this file to start.\n")
        )
    values = {"key_digest": _key_digest(), "storage_key": name}
    return Installation.objects.update_or_create(id=1, defaults=values)[0]


def _key_digest() -> str:
    return salted_hmac("installation", "", algorithm="sha256").hexdigest()


@contextmanager
def _reaching_storage() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise StartupError(f"The storage for files cannot be used: {error}") from error
