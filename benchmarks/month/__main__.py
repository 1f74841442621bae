"""Simulates an importer's month on a private database, and prints what was asked and what was recorded wrong.

python -m benchmarks.month [--scale 0.1] [--seed 1] [--explain]
"""

import argparse
import os
import tempfile

import django

HOME = tempfile.TemporaryDirectory(prefix="aradus-month-")
os.environ.pop("DATABASE_URL", None)
os.environ.update(ARADUS_HOME=HOME.name, DJANGO_SETTINGS_MODULE="aradus.settings")
django.setup()

from aradus.runtime import database  # noqa: E402
from benchmarks.month import report, running  # noqa: E402

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--scale", type=float, default=1, help="of 400 suppliers, 3,000 invoices, 60 containers")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--explain", action="store_true", help="list every question with its reasons")
options = parser.parse_args()
with database.running():
    month = running.run(running.DefaultOffice(), options.scale, options.seed)
for letter in month.letters.values() if options.explain else ():
    for asked in report.questions(month, letter):
        print(f"{report.described(letter)}: {asked}")
print("\n".join(report.lines(month)))
raise SystemExit(bool(month.faults))
