"""The files of one call to the API: sent with it, or named by an address."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from django.core.files.base import ContentFile, File

from aradus.connectors.faults import OutsideFault
from aradus.errors import Refused, TooLarge
from aradus.tenancy.actors import Actor, Right
from intake.models import Delivery
from intake.operations import Arrival
from pipeline.channels import messages
from pipeline.inbox.models import WorkItem
from pipeline.reading.inputs.limits import MAX_BYTES
from pipeline.runs import receiving


def fetch(*, actor: Actor, uri: str) -> File[bytes]:
    from aradus.connectors import http

    actor.require(Right.UPLOAD)
    if not uri.lower().startswith(("http://", "https://")):
        sentence = "Give an http or https address."
        raise Refused(f"uri: {sentence}", code="invalid", fields={"uri": sentence})
    try:
        with http.Client(largest=MAX_BYTES, follow_redirects=True) as client:
            answer = http.expect_success(client.get(uri))
    except OutsideFault as fault:
        raise TooLarge(str(fault), code=fault.code) if fault.code == "too_large" else fault from None
    return ContentFile(answer.content, PurePosixPath(answer.url.path).name or answer.url.host)


def take_all(
    *, actor: Actor, files: Sequence[File[bytes]], key: str, requested: dict[str, Any]
) -> tuple[list[WorkItem], list[tuple[str, Refused]]]:
    """The items, and the files that were refused. Raises only if no file gave any."""
    items, refused = [], []
    for number, file in enumerate(files):
        try:
            receiving.check_size(file.size)
            own_key = f"{key}\n{number}" if key and number else key
            arrival = Arrival(file.read(), file.name or "", Delivery.Channel.API, own_key, requested)
            if not (found := messages.take(actor=actor, arrival=arrival).items):
                raise Refused("It holds no document. The mail log shows what it held.", code="no_documents")
            items += found
        except Refused as refusal:
            refused.append((file.name or "", refusal))
    if not items:
        raise refused[0][1]
    return list(dict.fromkeys(items)), refused
