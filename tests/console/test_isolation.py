"""Nothing of one organization can be reached by another, or by someone who is signed out."""

import pytest

from settlement.models import Bill
from tests.support.office import OutsideClient, pdf


@pytest.fixture
def first(offices):
    """The addresses of everything in the first organization."""
    with offices[0].entered():
        item, bill = offices[0].record(pdf()), Bill.objects.get()
        task = item.tasks.first()
    screen = f"/pipeline/workitem/{item.id}/"
    return {
        "console": [
            screen,
            f"{screen}original",
            f"{screen}documents/{item.document_id}/pages/1.jpg",
            f"{screen}tasks/{task.id}/parties/?q=alder",
            f"/settlement/bill/{bill.id}/",
            f"/identity/party/{bill.counterparty_id}/",
        ],
        "console actions": [screen, f"{screen}try-again/"],
        "api": [
            f"/v1/extractions/{item.id}",
            f"/v1/bills/{bill.id}",
            f"/v1/parties/{bill.counterparty_id}",
            f"/v1/tasks/{task.id}",
        ],
        "api actions": [
            f"/v1/extractions/{item.id}/review",
            f"/v1/extractions/{item.id}/retry",
            f"/v1/tasks/{task.id}/resolve",
        ],
    }


def statuses(method, addresses):
    return {method(address).status_code for address in addresses}


def test_the_console_and_its_files_answer_only_the_owner(offices, first):
    owner, stranger = (office.console() for office in offices)
    assert statuses(owner.get, first["console"]) == {200}
    assert (
        statuses(stranger.get, first["console"]) == statuses(stranger.post, first["console actions"]) == {404}
    )
    assert statuses(OutsideClient().get, first["console"]) == {302}
    for address in ("/pipeline/workitem/?tab=Done", "/settlement/bill/", "/identity/party/"):
        assert "Alder" in owner.get(address).text
        assert "Alder" not in stranger.get(address).text


def test_the_api_answers_only_the_owner(offices, first):
    owner, stranger = (office.api() for office in offices)
    assert statuses(owner.get, first["api"]) == {200}
    assert statuses(stranger.get, first["api"]) == statuses(stranger.post, first["api actions"]) == {404}
    for address in ("/v1/extractions", "/v1/bills", "/v1/parties", "/v1/tasks"):
        assert stranger.get(address).json()["results"] == []


def test_a_session_is_no_token_and_a_token_no_session(offices, first):
    assert statuses(offices[0].console().get, first["api"]) == {401}
    assert statuses(offices[0].api().get, first["console"]) == {302}


def test_a_session_cannot_choose_an_organization_that_its_user_is_not_in(offices, first):
    stranger = offices[1].console()
    session = stranger.session
    session["organization"] = str(offices[0].organization.id)
    session.save()
    assert statuses(stranger.get, first["console"]) == {404}
