"""The SQL function that deletes what a migration wrote, append-only rows too. Documents leave by the purge."""

from aradus.tenancy.tables import OWN_ROWS

MADE = "aradus_businessobject"
# Each table, with its key to rows that have gone above it.
OWNED = {
    "identity_party": ("id", MADE),
    "identity_partyrole": ("party_id", MADE),
    "identity_identifier": ("party_id", MADE),
    "identity_contact": ("party_id", MADE),
    "identity_token": ("record_id", MADE),
    "commercial_order": ("id", MADE),
    "commercial_revision": ("order_id", MADE),
    "commercial_orderline": ("order_id", MADE),
    "logistics_shipment": ("id", MADE),
    "logistics_number": ("shipment_id", MADE),
    "logistics_leg": ("shipment_id", MADE),
    "logistics_handlingunit": ("shipment_id", MADE),
    "logistics_observation": ("shipment_id", MADE),
    "logistics_trackingstate": ("shipment_id", MADE),
    "settlement_bill": ("id", MADE),
    "settlement_payment": ("bill_id", MADE),
    "settlement_linematch": ("bill_id", MADE),
    "settlement_revision": ("bill_id", MADE),
    "settlement_line": ("revision_id", "settlement_revision"),
    "settlement_printing": ("revision_id", "settlement_revision"),
}
# Anybody else's history of a record is not deleted, nor is a hold in force. Their keys then fail the whole
# statement, so it can take no record that was held, worked on or made in another way, even in a race.
ROLL_BACK = """
CREATE OR REPLACE FUNCTION roll_back_migration(undone uuid) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM erp_migration m JOIN aradus_organization o ON o.id = m.organization_id
        WHERE {own} AND m.id = undone AND m.paused_at = o.paused_at
    ) THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'a rollback needs its maintenance to be on';
    END IF;
    ANALYZE erp_legacyrow, aradus_auditevent, {made}, {tables};
    PERFORM set_config('aradus.purging', 'on', true);
    WITH rows_gone AS (DELETE FROM erp_legacyrow WHERE migration_id = undone RETURNING record_id, is_new),
    {made}_gone AS (
        DELETE FROM {made} WHERE object_type <> 'pipeline.workitem'
        AND id IN (SELECT record_id FROM rows_gone WHERE is_new) RETURNING id),
    history_gone AS (
        DELETE FROM aradus_auditevent WHERE business_object_id IN (SELECT id FROM {made}_gone)
        AND (actor_id = undone OR action IN ('hold.placed', 'hold.released', 'item.purged'))),
    holds_gone AS (
        DELETE FROM pipeline_hold WHERE subject_id IN (SELECT id FROM {made}_gone) AND released_at IS NOT NULL),
    accounts_gone AS (DELETE FROM identity_bankaccount WHERE {own} AND actor_id = undone),
    {deleting}
    DELETE FROM erp_migration WHERE id = undone;
    PERFORM set_config('aradus.purging', '', true);
END $$
""".format(
    own=OWN_ROWS,
    made=MADE,
    tables=", ".join(OWNED),
    deleting=",\n".join(
        f"{table}_gone AS (DELETE FROM {table} WHERE {key} IN (SELECT id FROM {above}_gone) RETURNING id)"
        for table, (key, above) in OWNED.items()
    ),
)
