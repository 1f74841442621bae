from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from aradus import money
from aradus.console.pages import RecordAdmin
from pipeline.channels import admin as channels  # noqa: F401
from pipeline.inbox import queries
from pipeline.inbox import screen as inbox
from pipeline.inbox.models import WorkItem
from pipeline.inbox.states import State
from pipeline.learning import admin as learning  # noqa: F401
from pipeline.model_calls import usage  # noqa: F401
from pipeline.parties import screen as matches
from pipeline.reprocessing import screen as readings
from pipeline.retention import screens as retention  # noqa: F401
from pipeline.review import assisting, comments, explaining, provenance, sources
from pipeline.review import screen as review
from pipeline.rules import screen as rules
from pipeline.splitting import screen as strip
from pipeline.tasks import screen as tasks


@admin.register(WorkItem)
class WorkItemAdmin(RecordAdmin):
    # The inbox draws its own rows; these are the columns of its export.
    list_display = (
        *("title", "counterparty_name", "document_type", "number", "state", "wanted", "amount", "due_on"),
        *("assignee", "created_at"),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[WorkItem]:
        return queries.items().select_related("document", "run")

    def get_urls(self) -> list[URLPattern]:
        page, view = "documents/<uuid:document_id>/pages/<int:number>", self.admin_site.admin_view
        return [
            *super().get_urls(),
            self.row_path(f"{page}.json", sources.word_boxes, "word_boxes", cacheable=True),
            self.row_path("matches/", matches.rows, "matches"),
            self.row_path("pages.pdf", sources.own_pages, "own_pages"),
            self.row_path("split/", strip.show, "split"),
            self.row_path(
                "split/<int:number>/<int:quarters>.jpg", strip.picture, "file_page", cacheable=True
            ),
            self.row_path("readings/", readings.show, "readings"),
            self.action_path("readings/again/", readings.reprocess, "reprocess"),
            self.action_path("readings/shadow/", readings.shadow, "shadow"),
            self.action_path("comments/", comments.add, "comment"),
            *(
                self.action_path(f"ask/{name}/", partial(assisting.answer, question=name), f"ask_{name}")
                for name in assisting.QUESTIONS
            ),
            path("proposals/<uuid:proposal_id>/why/", view(explaining.show), name="why"),
            path(
                "decisions/<uuid:decision_id>/rows/<int:start>/", view(provenance.more_rows), name="more_rows"
            ),
            path("upload/", view(require_POST(inbox.upload)), name="upload"),
            path("triage/", view(require_POST(inbox.act)), name="triage"),
            self.action_path("try-again/", inbox.try_again, "try_again"),
            self.row_path("rules/", rules.show, "rules"),
            self.row_path("matches/<str:subject>/", matches.change, "change_match"),
            self.row_path("original", sources.original, "original"),
            self.row_path(f"{page}.jpg", sources.page_image, "page_image", cacheable=True),
            self.row_path("tasks/<uuid:task_id>/parties/", review.search_parties, "search_parties"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        return inbox.show(request)

    def listed(self, request: HttpRequest) -> QuerySet[WorkItem]:
        return inbox.listed(request)

    def state(self, item: Any) -> str:
        return str(State(item.state).label)

    def amount(self, item: WorkItem) -> str | None:
        return None if item.total is None else money.display(item.total, item.currency)

    def detail(self, request: HttpRequest, row: WorkItem) -> HttpResponse:
        return (review if row.delivery_id else tasks).show(request, row)
