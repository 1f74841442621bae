import secrets
import socket
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db.models.functions import Now
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from aradus.outbox.models import Heartbeat, Queue

# Not the process id: containers may agree in both that and the host name.
NODE = f"{socket.gethostname()}:{secrets.token_hex(4)}"
FRESH = timedelta(seconds=8)


def beat(queue: Queue) -> None:
    if not Heartbeat.objects.filter(node=NODE, queue=queue).update(beat_at=Now()):
        Heartbeat.objects.filter(beat_at__lt=Now() - FRESH).delete()
        Heartbeat.objects.create(node=NODE, queue=queue, beat_at=Now())


def forget(*queues: Queue) -> None:
    Heartbeat.objects.filter(node=NODE, queue__in=queues).delete()


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        working = set(Heartbeat.objects.filter(beat_at__gt=Now() - FRESH).values_list("queue", flat=True))
    except DatabaseError:
        return JsonResponse({"database": "down"}, status=503)
    queues = {queue: "up" if queue in working else "down" for queue in Queue.values}
    # Uploads are safe with no worker, so a load balancer asks only about the web role.
    is_up = len(working) == len(Queue) or request.GET.get("role") == "web"
    return JsonResponse({"database": "up", "queues": queues}, status=200 if is_up else 503)
