from django.db.models import QuerySet

from identity import spelling
from identity.models import Party


def parties() -> QuerySet[Party]:
    return Party.objects.filter(merged_into=None).order_by("id")


def own_entities() -> list[Party]:
    return list(parties().filter(is_own=True).prefetch_related("identifiers"))


def search(text: str) -> QuerySet[Party]:
    key = spelling.name_key(text)
    return parties().filter(name_key__contains=key) if key else Party.objects.none()
