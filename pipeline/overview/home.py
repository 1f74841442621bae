from datetime import date
from typing import Any

from django.db.models import Count, Min, Q

from aradus.console.home import bars
from pipeline.inbox import queries
from pipeline.inbox.models import WorkItem
from pipeline.learning.models import Tally

WEEKS = 8


def figures(organization: object) -> dict[str, Any]:
    waiting = WorkItem.objects.filter(queries.in_tab("Open")).aggregate(
        review=Count("id", filter=queries.in_tab("Needs review")),
        failed=Count("id", filter=Q(failure__gt="")),
        oldest=Min("created_at"),
    )
    weeks = list(Tally.objects.filter(dimension="week", field="", documents__gt=0).order_by("-key")[:WEEKS])[
        ::-1
    ]
    shares = [(date.fromisoformat(week.key), week.touchless / week.documents) for week in weeks]
    documents = sum(week.documents for week in weeks)
    return {
        "waiting": waiting,
        "documents": documents,
        "touchless": f"{sum(week.touchless for week in weeks) / documents:.0%}" if documents else "",
        "bars": bars([(f"{day.day} {day:%b}", share, f"{share:.0%}") for day, share in shares], top=1),
    }
