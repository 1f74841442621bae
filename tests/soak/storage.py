"""The two kinds of storage. Each yields the switch that makes every read and write fail."""

import os
from contextlib import contextmanager

from django.conf import settings
from django.test import override_settings

from tests.soak.outside import Flaky
from tests.support.standins import serving


@contextmanager
def disk():
    """The files' folder is a link, which an outage points at something that is no folder."""
    home = settings.HOME.path

    def switch(*, down):
        (home / "next").symlink_to(os.devnull if down else "disk")
        os.replace((home / "next"), (home / "files"))

    (home / "disk").mkdir()
    switch(down=False)
    yield switch


@contextmanager
def bucket():
    os.environ.update(AWS_ACCESS_KEY_ID="a", AWS_SECRET_ACCESS_KEY="b", AWS_EC2_METADATA_DISABLED="true")
    from moto.server import create_backend_app  # Slow to load.

    flaky = Flaky(app := create_backend_app("s3"))
    app.test_client().put("/papers")
    with serving(app) as url:
        os.environ.update(ARADUS_S3_BUCKET="papers", ARADUS_S3_ENDPOINT=url, AWS_DEFAULT_REGION="us-east-1")
        same = {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {"bucket_name": "papers", "endpoint_url": url},
        }
        with override_settings(STORAGES=settings.STORAGES | {"default": same}):
            yield lambda *, down: setattr(flaky, "is_down", down)
