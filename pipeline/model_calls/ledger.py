"""Reserve, send, complete. An answer is reused, and a call whose outcome is unknown is not sent again."""

import time
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from hashlib import sha256
from typing import Any
from uuid import UUID, uuid5

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from aradus import locks
from aradus.digests import digest
from aradus.outbox.events import Payload
from aradus.policies import queries as policies
from aradus.policies.cascade import Scope
from aradus.tenancy.context import current_organization_id
from pipeline.inbox.models import WorkItem
from pipeline.model_calls import providers
from pipeline.model_calls.models import ModelCall
from pipeline.model_calls.providers import Provider
from pipeline.reading.model import calls
from pipeline.reading.model.calls import PROMPT_VERSION, Ambiguous, Answer, Call, Failed, Unanswered
from pipeline.runs.models import Run

Status = ModelCall.Status
UNSETTLED = (Status.RESERVED, Status.AMBIGUOUS)
CUT_OFF = "The worker stopped while it waited for the answer."
FAULTS_BEFORE_REST, REST = 6, timedelta(minutes=1)
LOOKED_FOR = timedelta(days=2)


@dataclass(frozen=True)
class Ledger:
    """Asks on behalf of one run. A preview has none."""

    provider: Provider
    item_id: UUID | None = None
    run_id: UUID | None = None

    def ask(self, call: Call) -> Answer:
        """Call it outside any transaction."""
        fingerprint = self._fingerprint(call)
        # The lock dies with its process, so a reservation whose lock is free has lost its worker.
        with locks.attempt("model call", fingerprint) as ours, self.provider.client() as client:
            if not ours:
                raise Unanswered("The same question is being asked.")
            earlier = list(ModelCall.objects.filter(fingerprint=fingerprint))
            for row in earlier:
                if row.status in UNSETTLED:
                    _look_for(row, self.provider, client)
                if row.answer:
                    return Answer(**row.answer)
            tried = [row for row in earlier if row.run_id == self.run_id]
            if any(row.status == Status.AMBIGUOUS for row in (tried if self._is_asked_anew() else earlier)):
                raise Ambiguous("An earlier request may have been answered, so it is not sent again.")
            attempts = calls.ATTEMPTS - (len(tried) if self.run_id else 0)
            return calls.retrying(lambda: self._attempt(client, call, fingerprint), attempts)

    def _is_asked_anew(self) -> bool:
        """Someone wants another reading. A reprint, or the retry of a first reading, must not pay again."""
        again = WorkItem.objects.filter(run=self.run_id, run__purpose=Run.Purpose.REPROCESS)
        return again.exclude(document=None).exists()

    def _fingerprint(self, call: Call) -> str:
        """Examples are left out: a correction made meanwhile must not buy the same reading again."""
        endpoint, pictures = self.provider.endpoint, [sha256(each).hexdigest() for each in call.pictures]
        return digest(
            [endpoint.url, endpoint.model_for(call), call._replace(examples="", pictures=()), pictures]
        )

    def _attempt(self, client: Any, call: Call, fingerprint: str) -> Answer:
        from pipeline.reading.model import gateway

        row, start = self._reserve(call, fingerprint), time.monotonic()
        try:
            answer = gateway.send(client, self.provider.endpoint, call, tag=str(row.id))
        except Failed as fault:
            _end(row, Status.FAILED, fault=str(fault), cost=Decimal(0))
            raise
        except Ambiguous as fault:
            _end(row, Status.AMBIGUOUS, fault=str(fault))
            raise
        row.latency_ms = round(1000 * (time.monotonic() - start))
        _complete(row, Status.COMPLETED, answer, self.provider)
        return answer

    @transaction.atomic
    def _reserve(self, call: Call, fingerprint: str) -> ModelCall:
        endpoint = self.provider.endpoint
        most = endpoint.most_cost(call)
        if self.run_id and _is_down():
            raise Unanswered("The model keeps failing, so it is left alone for a minute.")
        if (cap := monthly_cap(self.provider)) is not None:
            locks.hold("model budget")
            _require_room(cap, most)
        attempt = ModelCall.objects.filter(fingerprint=fingerprint).count() + 1
        return ModelCall.objects.create(
            id=uuid5(UUID(str(current_organization_id())), f"{fingerprint}:{attempt}"),
            fingerprint=fingerprint,
            attempt=attempt,
            item_id=self.item_id,
            run_id=self.run_id,
            connection=self.provider.connection,
            purpose=call.purpose,
            model=endpoint.model_for(call),
            prompt_version=PROMPT_VERSION,
            status=Status.RESERVED,
            cost=most,
        )


def monthly_cap(provider: Provider) -> Decimal | None:
    own = policies.today().options(providers.POLICY.name, Scope())["monthly_cap"]
    operators = None if provider.connection else settings.MODEL_CAP
    return min((each for each in (own, operators) if each is not None), default=None)


def spent_this_month() -> Decimal:
    start = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return ModelCall.objects.filter(created_at__gte=start).aggregate(sum=Sum("cost"))["sum"] or Decimal(0)


def _require_room(cap: Decimal, most: Decimal | None) -> None:
    if most is None:
        raise Unanswered("The model has no price, so the monthly cap could not be kept.")
    if spent_this_month() + most > cap:
        raise Unanswered("The monthly cap on model spending is reached.")


def _is_down() -> bool:
    last = ModelCall.objects.exclude(ended_at=None).order_by("-created_at")[:FAULTS_BEFORE_REST]
    faults = [ended_at for fault, ended_at in last.values_list("fault", "ended_at") if fault and ended_at]
    return len(faults) == FAULTS_BEFORE_REST and max(faults) > timezone.now() - REST


def _complete(row: ModelCall, status: Status, answer: Answer, provider: Provider) -> None:
    """A server that reports no usage leaves the reservation as the cost."""
    counts = {name: getattr(answer, name) for name in ("tokens_in", "tokens_cached", "tokens_out")}
    cost = provider.endpoint.cost(answer) if answer.tokens_in or answer.charged else row.cost
    _end(
        row,
        status,
        fault="",
        answer=answer._asdict(),
        generation_id=answer.generation_id,
        cost=cost,
        **counts,
    )


def _end(row: ModelCall, status: Status, **columns: Any) -> None:
    row.__dict__.update(columns, status=status, ended_at=timezone.now())
    row.save(update_fields=ModelCall.changeable)


def _look_for(row: ModelCall, provider: Provider, client: Any) -> None:
    """Settles a call that has no known outcome, as far as the provider can tell. The caller holds its lock."""
    from pipeline.reading.model import gateway

    is_kept = provider.endpoint.stores and provider.connection == row.connection
    if is_kept and (answer := gateway.find(client, str(row.id), row.model)):
        _complete(row, Status.RECONCILED, answer, provider)
    elif row.status == Status.RESERVED:
        _end(row, Status.AMBIGUOUS, fault=CUT_OFF)


def reconcile(payload: Payload) -> None:
    unsettled = ModelCall.objects.filter(status__in=UNSETTLED, created_at__gt=timezone.now() - LOOKED_FOR)
    if not unsettled.exists() or not (provider := providers.current()):
        return
    for row in list(unsettled):
        with locks.attempt("model call", row.fingerprint) as idle, provider.client() as client:
            if idle and unsettled.filter(id=row.id, status=row.status).exists():
                _look_for(row, provider, client)
