from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePath
from zipfile import ZipFile

from django.db.models import Q, QuerySet
from django.http import FileResponse
from django.utils.text import get_valid_filename

from aradus.console.search import Hit
from identity import queries as identity
from identity import spelling
from logistics.shipments import finding, papers
from logistics.shipments.models import Number, Shipment
from pipeline.linking import clues
from pipeline.review import sources


def shipments() -> QuerySet[Shipment]:
    return Shipment.objects.prefetch_related("units", "tracking").order_by("-id")


def matching(text: str) -> Q:
    """A whole number of any kind, a whole name, or words of a known party's name."""
    keys = {clues.number("order", text)[1], clues.number("bl", text)[1], spelling.name_key(text)}
    keys.update(map(str, identity.search(text).values_list("id", flat=True)[:200]))
    return Q(id__in=Number.objects.filter(key__in=keys).values("shipment"))


def search(text: str, most: int) -> Iterator[Hit]:
    for each in finding.live().filter(matching(text)).order_by("-id")[:most]:
        yield Hit(f"{each.shipper_name} {each}".strip(), each.get_absolute_url(), each.route)


def download(shipment: Shipment) -> FileResponse:
    """Every paper as it came, its master bill's and earlier versions too, in a ZIP."""
    found = papers.of(shipment.id) + (papers.of(shipment.master_id) if shipment.master_id else [])
    content = BytesIO()
    with ZipFile(content, "w") as zipped:
        for at, paper in enumerate({each.item_id: each for each in found}.values(), 1):
            file, name = sources.own_file(paper.document.item)
            stem = get_valid_filename(f"{at:02} {paper.type} {paper.number[:60]}")
            zipped.writestr(get_valid_filename(stem + PurePath(name).suffix[:10]), file)
    content.seek(0)
    return FileResponse(content, as_attachment=True, filename=get_valid_filename(f"{shipment}.zip"))
