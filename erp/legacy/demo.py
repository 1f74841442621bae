"""Two paid bills from before Aradus."""

from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils import timezone

from aradus.imports.tables import Options
from aradus.tenancy.actors import Actor
from aradus.tenancy.models import Organization
from erp.legacy import operations
from erp.legacy.folder import Folder


def fill(actor: Actor) -> None:
    days = [timezone.localdate() - timedelta(days=age) for age in (430, 400)]
    tables = {
        "parties": "id,name,role\nV-17,Harbour Pallets Ltd,supplier\n",
        "bills": "id,party,number,date,currency,total,status\n"
        + "".join(f"AP-{at},V-17,HP-{day:%y%m%d},{day},GBP,640.00,paid\n" for at, day in enumerate(days, 1)),
        "totals": "records,currency,count,total\npayables,GBP,2,1280.00\n",
    }
    with TemporaryDirectory() as path:
        for name, content in tables.items():
            Path(path, f"{name}.csv").write_text(content)
        in_maintenance = Organization(paused_at=timezone.now())
        operations.migrate(actor=actor, organization=in_maintenance, folder=Folder(Path(path), Options()))
