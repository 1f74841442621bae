"""Prometheus metrics. Each is read from the database when asked for, so every web process says the same."""

from collections.abc import Iterator

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily

from aradus.upkeep.kinds import gauges


class Collector:
    def collect(self) -> Iterator[GaugeMetricFamily]:
        with connection.cursor() as cursor:
            for gauge in gauges:
                family = GaugeMetricFamily(gauge.name, gauge.help, labels=gauge.labels)
                cursor.execute(f"SELECT * FROM {gauge.name}() ORDER BY 1")
                for labels, value in cursor.fetchall():
                    family.add_metric(labels, value)
                yield family


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponseNotFound()
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Collector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
