"""What load balancers and Prometheus ask. They call a machine by its own address, which no host check would pass."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from aradus.runtime.health import healthz
from aradus.runtime.metrics import metrics

View = Callable[[HttpRequest], HttpResponse]
PROBES: dict[str, View] = {"/healthz": healthz, "/metrics": metrics}


def answer_probes(get_response: View) -> View:
    return lambda request: PROBES.get(request.path, get_response)(request)
