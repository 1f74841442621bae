"""A spelling that would mean two records is a question. Until it is answered, the old meaning holds."""

from functools import partial

from django.db import transaction

from aradus.outbox.events import Payload
from identity import aliases, operations
from identity.models import Alias
from identity.resolution.lookup import meaning
from pipeline.tasks import standalone
from pipeline.tasks.kinds import Answer, Choice, Question, TaskKind, requiring


@transaction.atomic
def ask(payload: Payload) -> None:
    alias = Alias.objects.select_for_update(no_key=True).get(id=payload["alias"])
    if not alias.is_contested:
        return
    rivals = [*map(meaning, aliases.overlapping(alias)), *map(str, aliases.shadowed(alias))]
    old, new = " or ".join(dict.fromkeys(rivals)) or "nothing", meaning(alias)
    scope = f" from {alias.counterparty}" if alias.counterparty else ""
    question = Question(
        ALIAS.name,
        f"“{alias}”{scope} means {old}, but {alias.actor_name} took it for {new}",
        [
            Choice("keep", f"It goes on meaning {old}", proposed=True),
            Choice("replace", f"From now on it means {new}"),
        ],
        key=str(alias.id),
        payload={"alias": str(alias.id)},
        about=alias.party_id or alias.product_id,
    )
    standalone.ask(question, counterparty_name=alias.text[:200])


def _settle(answer: Answer, *, wins: bool) -> None:
    alias = Alias.objects.get(id=answer.task.payload["alias"])
    operations.settle_alias(actor=answer.actor, alias=alias, wins=wins)


ALIAS = TaskKind(
    "alias",
    requiring(alias="string"),
    {"keep": partial(_settle, wins=False), "replace": partial(_settle, wins=True)},
    label="Alias collision",
)
