from io import StringIO
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command, get_commands, load_command_class
from django.utils import timezone

from aradus.records.models import AuditEvent
from aradus.tenancy import members, support
from aradus.tenancy.context import tenant
from aradus.tenancy.models import ApiToken, Organization, SignInLink, User
from tests.support.commands import command
from tests.support.office import no_tenant, pdf
from tests.support.people import is_in, visitor, with_app, with_password

GRANT = {"reason": "Ticket 4471", "hours": 2, "role": "reviewer"}
AS_DANA = ("--support", "Dana Lee", "--email", "dana@support.example")
# They read, or set the installation up.
CHANGE_NO_RECORD = (
    "backup doctor evaluate evidence_pack export_cases export_model_usage export_organization extract fit_reader "
    "generate_invoices migrate prepare_database serve trace"
)


def come_in(office, *who):
    client = visitor()
    client.get(urlsplit(command("login_link", office, *(who or AS_DANA)).strip()).path)
    return client


def test_support_has_no_link_without_a_grant(office):
    assert command("login_link", office, *AS_DANA).startswith("Error: Support has no access now.")
    assert "needs a reason" in command("grant_support", office)
    assert "1 to 168 hours" in command("grant_support", office, "--reason=Why", "--hours=169")


def test_what_support_does_and_sees_is_shown_under_its_own_name(office):
    admin = office.console()
    admin.post("/aradus/membership/support/", GRANT)
    item, dana = office.take_in(pdf()), come_in(office)
    for _ in range(2):
        assert dana.get(f"/pipeline/workitem/{item.id}/").status_code == 200
    dana.post(f"/pipeline/workitem/{item.id}/comments/", {"comment": "Looked into it"})
    done = list(support.history().filter(actor_name="Support (Dana Lee)").values_list("action", flat=True))
    assert done == ["item.commented", "support.looked"]
    page = admin.get("/aradus/membership/").text
    assert "Kim Clerk let support in as a reviewer for 2 h: Ticket 4471" in page
    assert f"<b>Support (Dana Lee)</b> looked at /pipeline/workitem/{item.id}/" in page
    assert "Support has access" in office.console("viewer").get("/pipeline/workitem/").text
    assert not members.members().filter(user__name="Dana Lee").exists()


def test_support_cannot_give_itself_more(office):
    admin = office.console()
    admin.post("/aradus/membership/support/", GRANT | {"role": "admin"})
    assert support.latest_grant() is None
    admin.post("/aradus/membership/support/", GRANT)
    dana = come_in(office)
    dana.post("/aradus/membership/support/", GRANT | {"hours": 100})
    dana.post("/aradus/membership/tokens/", {"name": "Mine", "role": "admin", "calls_a_minute": 9})
    assert "for 2 h" in support.latest_grant().sentence
    assert not ApiToken.objects.exists()


@pytest.mark.parametrize("end", ["time", "admin", "command"])
def test_access_ends_and_a_later_grant_revives_no_session(office, end):
    command("grant_support", office, "--reason", "Ticket 4471")
    dana, left_open = come_in(office), come_in(office)
    assert is_in(dana)
    if end == "time":
        Organization.objects.filter(id=office.organization.id).update(support_until=timezone.now())
        session = dana.session
        office.organization.refresh_from_db()
        session[support.SESSION_KEY] = support.stamp(office.organization, User.objects.get(name="Dana Lee"))
        session.save()
    elif end == "admin":
        office.console().post("/aradus/membership/support/end/")
    else:
        command("grant_support", office, "--end")
    assert "access has ended" in dana.get("/", follow=True).text
    command("grant_support", office, "--reason", "Ticket 4472")
    assert not is_in(left_open)


def test_supports_link_is_no_use_to_whoever_lacks_their_second_factor(offices, office):
    dana, finder = offices[0].membership.user, offices[1].membership.user
    with_app(dana)
    command("grant_support", office, "--reason", "Ticket 4471")
    client = come_in(office, "--support", "Dana", "--email", dana.email)
    session = client.session
    del session["account_login"]  # As it is once the code has been awaited for too long.
    session.save()
    assert client.post("/login/", with_password(finder)).url == "/"
    assert not is_in(client)


def test_every_command_that_changes_records_has_a_dry_run():
    for name, app in get_commands().items():
        if (
            not app.startswith(("django", "drf", "allauth", "unfold"))
            and name not in CHANGE_NO_RECORD.split()
        ):
            assert "--dry-run" in load_command_class(app, name).create_parser("aradus", name).format_help(), (
                name
            )


@pytest.mark.parametrize(
    "arguments",
    [["add_member", "new@example.com"], ["create_token"], ["login_link"], ["grant_support", "--reason=Why"]],
)
def test_a_dry_run_changes_nothing_and_a_real_one_is_audited(office, arguments):
    def state():
        organization = Organization.objects.values().get(id=office.organization.id)
        return organization, [each.objects.count() for each in (AuditEvent, ApiToken, SignInLink, User)]

    name, *rest = arguments
    before = state()
    assert "would be" in command(name, office, *rest, "--dry-run")
    assert state() == before
    command(name, office, *rest)
    assert support.history().count() == 1


def test_a_new_organization_can_be_rehearsed_and_is_audited(database):
    with no_tenant():
        call_command("create_organization", "rehearsed", "--dry-run", stdout=StringIO())
        call_command("create_organization", "rehearsed", stdout=StringIO())
    with tenant(Organization.objects.get(slug="rehearsed").id):
        assert support.history().get().sentence == "created the organization"
