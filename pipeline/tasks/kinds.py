from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from aradus.registry import Registry
from aradus.tenancy.actors import Actor, Right
from pipeline.tasks.models import Task

if TYPE_CHECKING:
    from pipeline.runs.case import Case

Json = dict[str, Any]


@dataclass(frozen=True)
class Choice:
    action: str
    label: str
    params: dict[str, str] = field(default_factory=dict)
    proposed: bool = False


@dataclass(frozen=True)
class Question:
    """What a document needs a person to say. It is a task for as long as each pass over the document asks it."""

    kind: str
    summary: str
    choices: list[Choice]
    key: str = ""
    payload: Json = field(default_factory=dict)
    about: UUID | None = None
    waits_on: list[str] = field(default_factory=list)


class Reply(NamedTuple):
    action: str
    params: Mapping[str, Any]


class Answer(NamedTuple):
    actor: Actor
    task: Task
    params: Mapping[str, Any]
    case: "Case"


Action = Callable[[Answer], Json | None]
"""Does what the answer asks, and returns what the task should remember of it."""


def note(answer: Answer) -> None:
    """For an action that only needs remembering: the next pass over the document reads it from the task."""


@dataclass(frozen=True)
class TaskKind:
    name: str
    payload_schema: Json
    actions: dict[str, Action]
    right: Right = Right.REVIEW
    label: str = ""
    """In the inbox's filter, if its name does not say enough."""
    unlisted: tuple[str, ...] = ()
    """Actions that are allowed even when no choice offers them."""
    panel: str = ""
    """A template that the review screen shows with the choices."""
    context: Callable[[Task], Json] = lambda task: {}
    """What the panel finds under `question`."""
    page: str = "pipeline/task.html"
    """The template for a task that has a work item of its own."""


task_kinds = Registry[TaskKind]()


def requiring(**properties: str) -> Json:
    """The JSON Schema of a payload with these properties and their types."""
    return {
        "type": "object",
        "required": list(properties),
        "properties": {name: {"type": kind} for name, kind in properties.items()},
    }
