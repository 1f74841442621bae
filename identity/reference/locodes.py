"""UNECE's UN/LOCODE code list."""

import csv
import re
from collections.abc import Iterable

from django.db import transaction

from aradus.errors import Refused
from identity.models import Kind, Port
from identity.reference.directories import DIRECTORIES

FUNCTIONS = re.compile(r"[0-9B-]{8}")


def seaports(lines: Iterable[str]) -> dict[str, str | None]:
    """Names by code. None stands for an entry that UNECE has marked for removal."""
    found: dict[str, str | None] = {}
    for row in csv.reader(lines):
        # Copies of the list differ in whether the status or the function comes first.
        is_seaport = any(FUNCTIONS.fullmatch(cell) and cell[0] == "1" for cell in row[6:8])
        if is_seaport and re.fullmatch("[A-Z]{2}[A-Z2-9]{3}", code := row[1] + row[2]):
            found[code] = None if row[0] == "X" else row[4]
    if not found:
        raise Refused("It lists no seaport. Give UNECE's comma-separated CodeListPart files.", code="invalid")
    return found


@transaction.atomic
def store(names: dict[str, str | None]) -> int:
    directory = DIRECTORIES[Kind.PORT]
    ports = [
        Port(code=code, name=name, name_key=directory.key(name.partition("(")[0]))
        for code, name in names.items()
        if name
    ]
    Port.objects.filter(code__in=[code for code, name in names.items() if not name]).delete()
    Port.objects.bulk_create(
        ports,
        batch_size=5000,
        update_conflicts=True,
        unique_fields=["code"],
        update_fields=["name", "name_key"],
    )
    return len(ports)
