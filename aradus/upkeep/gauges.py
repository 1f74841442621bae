"""The metrics of the queues and their jobs."""

from aradus.outbox.models import Queue
from aradus.runtime.health import FRESH
from aradus.upkeep.kinds import LATELY, Gauge

QUEUES = f"unnest(ARRAY{Queue.values}) AS queues (name)"
WAITING = f"""{QUEUES} LEFT JOIN aradus_dispatch ON queue = name AND status IN ('held', 'pending')
    AND (queued_at IS NOT NULL OR attempts = 0) AND next_attempt_at <= now() GROUP BY name"""

GAUGES = (
    Gauge(
        "aradus_queue_age_seconds",
        "How long the oldest job that is due has waited to start.",
        ("queue",),
        f"SELECT ARRAY[name], coalesce(extract(epoch FROM now() - min(next_attempt_at)), 0) FROM {WAITING}",
    ),
    Gauge(
        "aradus_queue_jobs",
        "Jobs that are due and have not started.",
        ("queue",),
        f"SELECT ARRAY[name], count(queue) FROM {WAITING}",
    ),
    Gauge(
        "aradus_queue_clusters",
        "Clusters that are working on the queue.",
        ("queue",),
        f"""SELECT ARRAY[name], count(queue) FROM {QUEUES} LEFT JOIN aradus_heartbeat
        ON queue = name AND beat_at > now() - interval '{FRESH.seconds} seconds' GROUP BY name""",
    ),
    Gauge(
        "aradus_stage_seconds",
        "How long the attempts took that ended in the last five minutes.",
        ("stage", "statistic"),
        f"""SELECT ARRAY[subscriber, statistic], seconds FROM (
            SELECT subscriber, percentile_disc(ARRAY[0.5, 0.95, 1]) WITHIN GROUP (ORDER BY seconds) AS found
            FROM aradus_dispatch WHERE ended_at > {LATELY} GROUP BY 1
        ) stages, unnest(ARRAY['median', 'p95', 'max'], found) AS figures (statistic, seconds)""",
    ),
    Gauge(
        "aradus_stage_jobs",
        "Jobs with an attempt that ended in the last five minutes, by how they stand.",
        ("stage", "outcome"),
        f"""SELECT ARRAY[subscriber, CASE WHEN status <> 'done' THEN 'failing' WHEN attempts > 1 THEN 'recovered'
        ELSE 'done' END], count(*) FROM aradus_dispatch WHERE ended_at > {LATELY} GROUP BY 1""",
    ),
    Gauge(
        "aradus_given_up_jobs",
        "Jobs that wait for someone to try them again.",
        ("stage",),
        "SELECT ARRAY[subscriber], count(*) FROM aradus_dispatch WHERE status = 'given_up' GROUP BY 1",
    ),
)
