"""Tasks in a form, and the page of a task that has a work item of its own."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from aradus.console.pages import attempt, page
from aradus.records import audit
from aradus.tenancy.actors import Actor
from identity import queries as identity
from pipeline.inbox.models import WorkItem
from pipeline.tasks import operations
from pipeline.tasks.kinds import Reply, task_kinds
from pipeline.tasks.models import Task


def show(request: HttpRequest, item: WorkItem) -> HttpResponse:
    task, actor = item.tasks.select_related("business_object").get(), Actor.from_request(request)
    if (given := reply(request.POST, task)) and attempt(
        request,
        lambda: operations.resolve(actor=actor, task=task, **given._asdict()),
        "Your answer is saved.",
    ):
        return redirect("admin:pipeline_workitem_changelist")
    return page(
        request,
        task_kinds[task.kind].page,
        item.title,
        item=item,
        question=question(request, task),
        answerable=task.status == Task.Status.OPEN and actor.may(task_kinds[task.kind].right),
        record=task.business_object and task.business_object.get_absolute_url(),
        history=audit.history(item.id),
    )


def question(request: HttpRequest, task: Task) -> dict[str, Any]:
    """The context of pipeline/_question.html."""
    choices = [{**each, "value": encode(each["action"], each["params"])} for each in task.choices]
    posted, given = request.POST.get(str(task.id)), reply(request.POST, task)
    # A party that the user had searched for is still their choice when the form comes back to them.
    is_listed = any(each["value"] == posted for each in choices)
    if given and not is_listed and (party := identity.by_id(given.params.get("party"))):
        choices.append({"label": f"It is {party.name}", "value": posted})
    for choice in choices:
        choice["checked"] = choice["value"] == posted if posted else choice["proposed"]
    kind = task_kinds[task.kind]
    return {"task": task, "choices": choices, "panel": kind.panel, **kind.context(task)}


def encode(action: str, params: dict[str, str]) -> str:
    return urlencode({"action": action, **params})


def reply(form: QueryDict, task: Task) -> Reply | None:
    """The chosen radio button, with any of the panel's inputs that are named TASK-ID.PARAM."""
    params = dict(parse_qsl(form.get(str(task.id), "")))
    prefix = f"{task.id}."
    extra = {name.removeprefix(prefix): form[name] for name in form if name.startswith(prefix)}
    return Reply(params.pop("action"), extra | params) if "action" in params else None
