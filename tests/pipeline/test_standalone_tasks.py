import pytest
from django.db import transaction

from pipeline.models import Task, WorkItem
from pipeline.tasks import standalone
from pipeline.tasks.kinds import Choice, Question

QUESTION = Question("submit", "Shall we?", [Choice("submit", "Yes", proposed=True)], key="one")


@pytest.fixture
def task(office):
    with transaction.atomic():
        standalone.ask(QUESTION)
        standalone.ask(QUESTION)
    return Task.objects.get()


def test_a_task_with_no_document_has_its_own_item_which_answering_archives(office, task):
    console, address = office.console(), f"/pipeline/workitem/{task.item_id}/"
    assert "Shall we?" in console.get("/pipeline/workitem/").text
    assert "Shall we?" in console.get(address).text
    console.post(address, {str(task.id): "action=submit", f"{task.id}.reason": "Why not"})
    assert Task.objects.get().resolution["params"] == {"reason": "Why not"}
    assert WorkItem.objects.get().archived_at


def test_a_withdrawn_task_leaves_the_inbox(task):
    with transaction.atomic():
        standalone.withdraw("submit", "one")
    assert (Task.objects.get().status, WorkItem.objects.get().status) == ("dismissed", "submitted")
