"""The metrics of documents and of model calls."""

from aradus.upkeep.kinds import LATELY, Gauge

# One organization at a time, which is how the ledger is indexed.
CALLS = """aradus_organization o, LATERAL (
    SELECT {} FROM pipeline_modelcall WHERE organization_id = o.id AND created_at >= {} {}
) calls"""
THIS_MONTH = "date_trunc('month', now(), 'UTC')"

GAUGES = (
    Gauge(
        "aradus_failed_documents",
        "Documents in an inbox that could not be read or recorded.",
        ("code",),
        """SELECT ARRAY[failure_code], count(*) FROM pipeline_workitem
        WHERE failure > '' AND archived_at IS NULL AND deleted_at IS NULL GROUP BY 1""",
    ),
    Gauge(
        "aradus_model_spend_dollars",
        "The cost of model calls in this month (UTC). One with no outcome yet counts at its most.",
        ("organization",),
        f"SELECT ARRAY[o.id::text], cost FROM {CALLS.format('sum(cost) AS cost', THIS_MONTH, '')} WHERE cost > 0",
    ),
    Gauge(
        "aradus_model_calls",
        "Model calls that began in the last five minutes.",
        ("status",),
        f"""SELECT ARRAY[status], sum(number)
        FROM {CALLS.format("status, count(*) AS number", LATELY, "GROUP BY 1")} GROUP BY 1""",
    ),
)
