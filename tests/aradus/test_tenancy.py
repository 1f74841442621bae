"""The ways in which row-level security is known to fail quietly, one test for each."""

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db import IntegrityError, ProgrammingError, connection, transaction
from django.http import StreamingHttpResponse
from django.test import RequestFactory
from django_q.models import OrmQ
from django_q.signing import SignedPackage
from django_rls.context import get_rls_context

from aradus.outbox import worker
from aradus.runtime.postgres import PrivatePostgres
from aradus.tenancy import middleware
from aradus.tenancy.context import tenant
from aradus.tenancy.tables import TenantModel
from identity import queries
from identity.models import Party, PartyRole
from tests.support.office import pdf
from tests.support.server import aradus

WITHOUT_TENANT = {
    "identity_port": "is the public UN/LOCODE list, which only the operator's command writes",
    "aradus_organization": "is the tenant",
    "aradus_user": "may belong to several organizations",
    "aradus_membership": "is read to find the tenant",
    "aradus_throttle": "counts attempts to sign in, before any tenant is known",
    "aradus_heartbeat": "describes the installation's workers",
    "aradus_installation": "says what its machines must share",
}
FRAMEWORKS = ("account_", "auth_", "django_", "mfa_", "socialaccount_")
TENANT_TABLES = [model._meta.db_table for model in apps.get_models() if issubclass(model, TenantModel)]


def sql(statement, *params):
    with connection.cursor() as cursor:
        cursor.execute(statement, params or None)
        return cursor.fetchall() if cursor.description else cursor.rowcount


@pytest.fixture
def supplier(offices):
    with offices[0].entered():
        return offices[0].know_the_usual_parties()


@pytest.mark.parametrize(
    ("role", "fault"),
    [("postgres", "is a superuser"), ("aradus_owner", "has BYPASSRLS"), ("owners_friend", "has BYPASSRLS")],
)
def test_start_up_refuses_a_role_that_ignores_policies(database, role, fault):
    if role == "owners_friend":
        with PrivatePostgres(settings.HOME).connect() as superuser:
            superuser.execute("CREATE ROLE owners_friend LOGIN IN ROLE aradus_owner")
    host = str(settings.HOME.socket_folder).replace("/", "%2F")
    run = aradus("serve", "--port", 0, DATABASE_URL=f"postgresql://{role}@{host}/aradus")
    assert run.returncode == 1
    assert fault in run.stderr


def test_a_row_cannot_refer_to_another_tenants(offices, supplier):
    with offices[1].entered(), pytest.raises(IntegrityError, match="party_id_in_same_organization"):
        PartyRole.objects.create(party_id=supplier.id, role="customer")


def test_every_key_between_tenant_tables_includes_the_organization(database):
    keys = sql(
        "SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'"
    )
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if field.is_relation and issubclass(field.related_model, TenantModel):
                wanted = f"FOREIGN KEY (organization_id, {field.column}) "
                assert any(
                    table == model._meta.db_table and text.startswith(wanted) for table, text in keys
                ), field


def test_every_table_has_a_forced_policy_or_a_reason(database):
    unguarded = sql("""
        SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm') AND relnamespace = 'public'::regnamespace
        AND NOT (relrowsecurity AND relforcerowsecurity AND oid IN (SELECT polrelid FROM pg_policy))
    """)
    assert {name for (name,) in unguarded if not name.startswith(FRAMEWORKS)} == set(WITHOUT_TENANT)


def test_the_tenant_ends_with_each_request_and_task(offices):
    office = offices[0]
    with office.entered():
        office.receive(pdf())
        (dispatch,) = office.queued()
    client = office.api()
    response = super(type(client), client).request(PATH_INFO="/v1/extractions", REQUEST_METHOD="GET")
    assert len(response.json()["results"]) == 1
    assert get_rls_context("tenant_id") is None
    worker.run(str(office.organization.id), str(dispatch.id))
    assert get_rls_context("tenant_id") is None


def test_commit_callbacks_run_inside_the_tenant(offices, supplier):
    seen = []
    with offices[0].entered(), transaction.atomic():
        transaction.on_commit(lambda: seen.extend(Party.objects.all()))
    assert supplier in seen


def test_what_runs_after_the_tenant_has_ended_sees_nothing(offices, supplier):
    with offices[0].entered():
        lazy = Party.objects.all()
    assert list(lazy) == []

    def names():
        yield from (party.name for party in Party.objects.all())

    request = RequestFactory().get("/")
    request.user, request.session = offices[0].membership.user, {}
    response = middleware.enter_tenant(lambda _: StreamingHttpResponse(names()))(request)
    assert list(response.streaming_content) == []


def test_a_failed_transaction_shows_its_own_error(offices):
    with pytest.raises(ProgrammingError, match="nowhere"), offices[0].entered(), transaction.atomic():
        sql("SELECT FROM nowhere")
    with (
        transaction.atomic(),
        pytest.raises(RuntimeError, match="tenant first"),
        tenant(offices[0].organization.id),
    ):
        pass


def test_policies_compare_uuids(offices, supplier):
    with offices[0].entered():
        assert Party.objects.get(id=supplier.id).organization_id == offices[0].organization.id


def test_tables_without_a_tenant_get_no_business_text(office):
    before = set(OrmQ.objects.values_list("id", flat=True))
    office.record(pdf())
    tasks = [SignedPackage.loads(row.payload) for row in OrmQ.objects.exclude(id__in=before)]
    assert tasks
    assert all(len(task["args"]) == 2 and task["args"][0] == str(office.organization.id) for task in tasks)
    assert not any(task["kwargs"] for task in tasks)
    assert not LogEntry.objects.exists()


def test_the_runtime_role_finds_a_name_through_an_index(office, owner):
    owner.execute(
        """WITH made AS (INSERT INTO aradus_businessobject (id, organization_id, object_type)
           SELECT gen_random_uuid(), %s, 'identity.party' FROM generate_series(1, 3000) RETURNING *)
           INSERT INTO identity_party SELECT (jsonb_populate_record(NULL::identity_party, %s::jsonb || to_jsonb(made)
               || jsonb_build_object('name_key', made.id))).* FROM made""",
        [office.organization.id, _as_json(office.know_the_usual_parties(), owner)],
    )
    owner.execute("ANALYZE identity_party")
    assert "parties_by_name" in queries.parties().filter(name_key="alderpackagingltd").explain()


def _as_json(party, owner):
    return owner.execute(
        "SELECT to_jsonb(p)::text FROM identity_party p WHERE id = %s", [party.id]
    ).fetchone()[0]


def test_the_owner_reaches_every_tenants_rows_for_migrations(owner, supplier):
    assert (
        owner.execute("UPDATE identity_party SET country = 'GB' WHERE id = %s", [supplier.id]).rowcount == 1
    )


def test_raw_sql_reaches_nothing_of_another_organization(offices):
    first, second = offices
    with first.entered():
        first.record(pdf())
        assert sql("SELECT count(*) FROM settlement_bill") == [(1,)]
    for table in TENANT_TABLES:
        assert sql(f"SELECT id FROM {table}") == []
    with second.entered():
        for table in TENANT_TABLES:
            others = f"FROM {table} WHERE organization_id <> '{second.organization.id}'"
            assert sql(f"SELECT id {others}") == []
            assert sql(f"DELETE {others}") == 0
        with pytest.raises(ProgrammingError, match="row-level security"):
            sql(
                "INSERT INTO aradus_businessobject (id, organization_id, object_type) VALUES (%s, %s, '')",
                first.membership.id,
                first.organization.id,
            )


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER TABLE settlement_bill DISABLE ROW LEVEL SECURITY",
        "TRUNCATE settlement_line",
        "SET ROLE aradus_owner",
        "DELETE FROM django_migrations",
    ],
)
def test_the_runtime_role_cannot_lift_its_limits(database, statement):
    with pytest.raises(ProgrammingError, match=r"must be owner|permission denied"):
        sql(statement)


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("pipeline_proposal", "proposed = '1'"),
        ("pipeline_decision", "actor_name = 'someone else'"),
        ("pipeline_materialization", "digest = ''"),
        ("pipeline_document", "document_type = 'other'"),
        ("aradus_auditevent", "sentence = ''"),
        ("intake_artifact", "content_hash = ''"),
        ("settlement_revision", "total = 1"),
        ("settlement_line", "amount = 1"),
    ],
)
def test_the_database_refuses_to_rewrite_history(office, table, change):
    office.record(pdf())
    for statement in (f"UPDATE {table} SET {change}", f"DELETE FROM {table}"):
        with pytest.raises(IntegrityError, match="append-only"):
            sql(statement)
