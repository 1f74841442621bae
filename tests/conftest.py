"""Tests run on a private PostgreSQL as the restricted role, with real commits.

Nothing is rolled back: each test has an organization of its own, and row-level security does the rest.
"""

import gc
import os
import shutil
import tempfile

import django

HOME = tempfile.mkdtemp(prefix="aradus-tests-")
for name in [name for name in os.environ if name.startswith(("ARADUS_", "DATABASE_"))]:
    if name != "ARADUS_POSTGRES_BIN":
        del os.environ[name]
os.environ.update(ARADUS_HOME=HOME, DJANGO_SETTINGS_MODULE="aradus.settings")
os.environ["ARADUS_ALLOWED_ADDRESSES"] = "127.0.0.1"  # Where the stand-ins listen.
# Playwright keeps an event loop running in the main thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
django.setup()
# Or each pytest worker would load the settings, with this home, before it has made its own.
del os.environ["DJANGO_SETTINGS_MODULE"]

pytest_plugins = ["tests.support.database", "tests.support.browser", "tests.support.standins"]


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all that was imported.
    gc.set_threshold(20_000)


def pytest_unconfigure():
    shutil.rmtree(HOME)
