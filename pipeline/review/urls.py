"""The review screen's addresses, under a work item."""

from functools import partial

from django.urls import URLPattern, path

from aradus.console.pages import RecordAdmin
from pipeline.parties import screen as parties
from pipeline.review import assisting, comments, explaining, provenance, sources


def paths(items: RecordAdmin) -> list[URLPattern]:
    words = "documents/<uuid:document_id>/pages/<int:number>.json"
    view = items.admin_site.admin_view
    return [
        items.row_path(words, sources.word_boxes, "word_boxes", cacheable=True),
        items.row_path("matches/", parties.rows, "matches"),
        items.action_path("comments/", comments.add, "comment"),
        *(
            items.action_path(f"ask/{name}/", partial(assisting.answer, question=name), f"ask_{name}")
            for name in assisting.QUESTIONS
        ),
        path("proposals/<uuid:proposal_id>/why/", view(explaining.show), name="why"),
        path("decisions/<uuid:decision_id>/rows/<int:start>/", view(provenance.more_rows), name="more_rows"),
    ]
