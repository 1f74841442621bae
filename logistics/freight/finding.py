from collections.abc import Iterator

from django.db.models import Q

from aradus.console.search import Hit
from identity import queries as identity
from logistics.freight import queries
from logistics.freight.models import FreightQuote, FreightRequest
from pipeline.reading.values.folding import squeeze


def search(text: str, most: int) -> Iterator[Hit]:
    numbered = Q(number_key=squeeze(text))
    found: list[FreightRequest | FreightQuote] = [
        *FreightRequest.objects.filter(numbered),
        *queries.quotes().filter(numbered | Q(forwarder__in=identity.search(text))).order_by("-id")[:most],
    ]
    for each in found:
        yield Hit(
            str(each), each.get_absolute_url(), f"{each.origin} to {each.destination}" if each.route else ""
        )
