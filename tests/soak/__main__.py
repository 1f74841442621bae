"""Sends mixed documents to a real `aradus serve` while its parts are killed and other systems fail.

See docs/faults.md. It uses a home of its own, which is kept if a check fails.
"""

import argparse
import os
import secrets
import shutil
import signal
import sys
import tempfile

import django
from django.utils.module_loading import import_string

parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
parser.add_argument("--documents", type=int, default=2000)
parser.add_argument("--seed", type=int, default=secrets.randbelow(10_000))
parser.add_argument("--batch", type=int, default=20, help="documents for each kill or outage")
parser.add_argument("--long-outage", type=int, default=100, help="seconds for which storage fails half-way")
parser.add_argument("--s3", action="store_true", help="keep the files in moto's S3, and not on disk")
options = vars(parser.parse_args())

for name in [name for name in os.environ if name.startswith(("ARADUS_", "DATABASE_", "AWS_"))]:
    if name != "ARADUS_POSTGRES_BIN":
        del os.environ[name]
home = tempfile.mkdtemp(prefix="aradus-soak-")
os.environ.update(
    ARADUS_HOME=home, ARADUS_ALLOWED_ADDRESSES="127.0.0.1", DJANGO_SETTINGS_MODULE="aradus.settings"
)
signal.signal(signal.SIGTERM, signal.default_int_handler)

django.setup()

if not import_string("tests.soak.run.soak")(**options):
    sys.exit(f"The home, with serve.log, is kept in {home}.")
shutil.rmtree(home)
