from django.db import transaction
from stdnum import imo as imo_numbers

from aradus.errors import invalid
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from identity.models import Kind, Vessel
from identity.operations.checking import require_valid
from identity.reference.directories import DIRECTORIES


@transaction.atomic
def save_vessel(*, actor: Actor, imo: str, name: str) -> Vessel:
    """A ship keeps its IMO number for life, so a known number with another name is a renaming."""
    actor.require(Right.REVIEW)
    if not imo_numbers.is_valid(imo):
        raise invalid("imo", f"{imo} is not an IMO number: its length or check digit is wrong.")
    imo, values = imo_numbers.compact(imo), {"name": name, "name_key": DIRECTORIES[Kind.VESSEL].key(name)}
    require_valid(Vessel(imo=imo, **values))
    vessel, _ = Vessel.objects.update_or_create(imo=imo, defaults=values)
    audit.record(actor, "vessel.saved", f"named IMO {imo} {name}")
    return vessel
