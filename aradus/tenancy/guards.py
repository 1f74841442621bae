"""The database rules that follow from the models: composite keys, append-only triggers, the runtime's grants.

They are derived after every migration, as django-rls does with its policies, so no table can be left out.
"""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from django.apps import apps
from django.db import connection, transaction

from aradus.records.models import BusinessObject, BusinessRecord
from aradus.tenancy.tables import TenantKey, TenantModel
from aradus.upkeep.kinds import gauges

# Anyone can set the flag, but the runtime role is the owner only inside the functions that purge and roll back.
REFUSE_CHANGE = """
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('aradus.purging', true) = 'on'
        AND current_user = (SELECT pg_get_userbyid(relowner) FROM pg_catalog.pg_class WHERE oid = TG_RELID)
    THEN RETURN coalesce(NEW, OLD); END IF;
    RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
END $$
"""
INSTALLED = """
SELECT 'CONSTRAINT', conrelid::regclass::text, conname FROM pg_constraint WHERE conname LIKE 'guard\\_%'
UNION ALL SELECT 'TRIGGER', tgrelid::regclass::text, tgname FROM pg_trigger WHERE tgname LIKE 'guard\\_%'
"""


class Guard(NamedTuple):
    kind: str
    table: str
    rule: str
    definition: str

    @property
    def name(self) -> str:
        """A changed definition gives a new name, which is how a stale guard is told from a current one."""
        digest = hashlib.sha256(f"{self.table} {self.definition}".encode()).hexdigest()[:8]
        return f"guard_{self.rule[:48]}_{digest}"

    @property
    def sql(self) -> str:
        start = f"ALTER TABLE {self.table} ADD" if self.kind == "CONSTRAINT" else "CREATE"
        return f"{start} {self.kind} {self.name} {self.definition}"


def wanted() -> list[Guard]:
    tables = [
        model for model in apps.get_models() if issubclass(model, TenantModel) and not model._meta.proxy
    ]
    targets = [
        Guard("CONSTRAINT", model._meta.db_table, "id_within_organization", "UNIQUE (organization_id, id)")
        for model in tables
    ]
    return targets + [guard for model in tables for guard in _guards_of(model)]


def routines() -> list[str]:
    of_tables = [each for model in apps.get_models() for each in getattr(model, "routines", ())]
    return [REFUSE_CHANGE, *of_tables, *(each.routine for each in gauges)]


def _guards_of(model: type[TenantModel]) -> Iterator[Guard]:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    references = {each.column: each.target_field.model for each in fields if isinstance(each, TenantKey)}
    if issubclass(model, BusinessRecord):
        references["id"] = BusinessObject
    for column, target in references.items():
        yield Guard(
            "CONSTRAINT",
            table,
            f"{column}_in_same_organization",
            f'FOREIGN KEY (organization_id, "{column}") REFERENCES {target._meta.db_table} (organization_id, id)',
        )
    for key, shared in model.agreeing.items():
        target_table = references[f"{key}_id"]._meta.db_table
        definition = f"FOREIGN KEY ({shared}, {key}_id) REFERENCES {target_table} ({shared}, id)"
        yield Guard("CONSTRAINT", table, f"{key}_has_same_{shared}", definition)
    if model.changeable is not None:
        fixed = ", ".join(f'"{each.column}"' for each in fields if each.name not in model.changeable)
        action = "FOR EACH ROW EXECUTE FUNCTION refuse_change()"
        yield Guard(
            "TRIGGER", table, "append_only", f"BEFORE DELETE OR UPDATE OF {fixed} ON {table} {action}"
        )


@transaction.atomic
def install(runtime_role: str) -> None:
    guards, role = wanted(), connection.ops.quote_name(runtime_role)
    names = {guard.name for guard in guards}
    with connection.cursor() as cursor:
        for routine in routines():
            cursor.execute(routine)
        cursor.execute(INSTALLED)
        installed = cursor.fetchall()
        for kind, table, name in installed:
            if name not in names:
                cursor.execute(
                    f"DROP TRIGGER {name} ON {table}"
                    if kind == "TRIGGER"
                    else f"ALTER TABLE {table} DROP CONSTRAINT {name}"
                )
        present = {name for _, _, name in installed}
        for guard in guards:
            if guard.name not in present:
                cursor.execute(guard.sql)
        cursor.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role}")
        cursor.execute(f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {role}")
        cursor.execute(f"REVOKE INSERT, UPDATE, DELETE ON django_migrations FROM {role}")
