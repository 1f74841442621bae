"""Serves a document's file and page images. They are reached only through a row of the current tenant."""

from io import BytesIO
from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from intake import files
from pipeline.documents import pages
from pipeline.inbox.models import WorkItem


def page_image(request: HttpRequest, item: WorkItem, document_id: UUID, number: int) -> HttpResponse:
    document = get_object_or_404(item.generations.select_related("artifact"), id=document_id)
    if not document.first_page <= number <= document.last_page:
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(pages.image(document, number), content_type="image/jpeg", headers=headers)


def original(request: HttpRequest, item: WorkItem) -> FileResponse:
    """Always a download: shown inline, a stranger's file could run script in the console's origin."""
    if item.delivery is None:
        raise Http404
    content = BytesIO(files.original(item.delivery.artifact))
    return FileResponse(
        content, as_attachment=True, filename=item.delivery.file_name, content_type="application/octet-stream"
    )
