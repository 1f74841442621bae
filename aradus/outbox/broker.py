"""Django-Q's database broker, taking the organizations in turn so that none waits behind another's burst."""

from datetime import datetime
from time import sleep
from uuid import UUID

from django.db import close_old_connections, connection
from django.db.models import Min
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.models import OrmQ

# A queue's lanes sort between "fast:" and "fast;".
OLDEST_AFTER = """(
    SELECT id FROM django_q_ormq WHERE key COLLATE "C" > {} AND key COLLATE "C" < %(queue)s || ';'
        AND lock <= %(now)s ORDER BY key COLLATE "C", id LIMIT 1 FOR UPDATE SKIP LOCKED
)"""
TAKE = f"""
UPDATE django_q_ormq SET lock = %(until)s
WHERE id = coalesce({OLDEST_AFTER.format("%(lane)s")}, {OLDEST_AFTER.format("%(queue)s")})
RETURNING id, payload, key
"""


def lane(queue: str, organization_id: UUID | str) -> str:
    return f"{queue}:{organization_id}"


def waiting_since() -> dict[str, datetime]:
    """For each lane that has tasks. A lane is taken in order, so whatever is older has been taken."""
    return dict(OrmQ.objects.filter(lock__lte=timezone.now()).values_list("key").annotate(Min("lock")))


class InTurns(ORM):
    def __init__(self, queue: str) -> None:
        super().__init__(queue)
        self._served = queue

    def dequeue(self) -> list[tuple[int | None, str]] | None:
        close_old_connections()
        values = {"queue": self.list_key, "lane": self._served, "now": timezone.now()}
        with connection.cursor() as cursor:
            cursor.execute(TAKE, {**values, "until": self.timeout(None)})
            taken = cursor.fetchone()
        if taken is None:
            sleep(Conf.POLL)
            return None
        task_id, payload, self._served = taken
        return [(task_id, payload)]
