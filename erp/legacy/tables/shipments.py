from typing import Any
from uuid import UUID

from django.utils import timezone
from stdnum import iso6346

from aradus.imports import columns
from aradus.imports.columns import Column
from aradus.imports.kinds import bad_row
from aradus.records import audit
from aradus.records import operations as records
from erp.legacy.loading import Loader, Source, id_of, origin
from logistics.shipments import deriving, facts, finding
from logistics.shipments.models import Shipment
from logistics.tracking.facts import DOCUMENT, MILESTONES, UNDATED
from logistics.tracking.observing import Log
from pipeline.reading.values.identifiers import compact

TRACKED = ("etd", "eta", *MILESTONES)
MODES = {**{each: each for each in Shipment.Mode.values}, "ocean": "sea", "truck": "road"}


def _container(cell: Any) -> str:
    if not iso6346.is_valid(number := compact(cell)):
        raise ValueError(f"“{cell}” is no container's number with a right check digit. Look for a slip.")
    return number


class Shipments(Loader):
    """A baseline is what a booking would be: any paper, provider or person outranks it."""

    name = "shipments"
    columns = (
        id_of("shipment"),
        Column("bl_number", "number,bill of lading,bl,bl no,awb,awb number,waybill", columns.code),
        Column("booking_number", "booking,booking no", columns.code),
        Column("mode", "transport mode", columns.one_of(MODES), required=True),
        Column("shipped_on", "shipped,date,shipping date", "date", required=True),
        *(
            Column(f"{name}_name", name)
            for name in ("shipper", "consignee", "carrier", "origin", "destination", "vessel")
        ),
        Column("voyage", "flight", columns.code),
        Column("container_numbers", "containers,container", columns.several(_container), longest=5000),
        Column("order_numbers", "orders,order,po", columns.several(columns.code), longest=5000),
        *(Column(name, f"{name} on", "date") for name in TRACKED),
    )

    def take(self, source: Source) -> UUID:
        values = source.values
        said = facts.entered({name: each for name, each in values.items() if name not in TRACKED})
        if not (values["bl_number"] or values["booking_number"]):
            raise bad_row("It has no number. Give its bill of lading's, its waybill's or its booking's.")
        if ahead := [name for name in MILESTONES if values[name] and values[name] > timezone.localdate()]:
            raise bad_row(f"The day under {ahead[0]} has not come yet. Give it as etd or eta.")
        deriving.lock()
        if finding.numbered(values["bl_number"] or "", values["shipped_on"]):
            raise bad_row(
                f"There is already shipment {values['bl_number']}. If it is the same, leave this out."
            )
        shipment = records.insert(Shipment(booked=said))
        audit.record(self.actor, "legacy.imported", origin(source), about=shipment.id)
        if claims := [{"fact": name, "value": values[name].isoformat()} for name in TRACKED if values[name]]:
            title = "Legacy baseline (synthetic)"
            Log(shipment).append(self.actor, "legacy", claims, UNDATED, source=DOCUMENT, title=title)
        return deriving.refresh(shipment.id).id
