"""Serves a document's file and page images. They are reached only through a row of the current tenant."""

from io import BytesIO
from pathlib import PurePath
from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from intake import files
from pipeline.documents import pages
from pipeline.documents.models import Document
from pipeline.inbox.models import WorkItem
from pipeline.reading.layout.lines import lines_of
from pipeline.review import places
from pipeline.splitting.queries import may_be_cut_again

THUMBNAIL_DPI = 20
KEPT = {"Cache-Control": "private, max-age=3600"}


def page_image(request: HttpRequest, item: WorkItem, document_id: UUID, number: int) -> HttpResponse:
    dpi = THUMBNAIL_DPI if "small" in request.GET else pages.DPI
    content = pages.image(_document(item, document_id, number), number, dpi)
    return HttpResponse(content, content_type="image/jpeg", headers=KEPT)


def word_boxes(request: HttpRequest, item: WorkItem, document_id: UUID, number: int) -> HttpResponse:
    """Line by line, for the outline under the pointer and for pointing by keyboard. A sheet gives its cells."""
    page = places.page_of(_document(item, document_id, number), number)
    if page.grid:
        return JsonResponse({"grid": vars(page.grid)}, headers=KEPT)
    lines = [[[page.fractions(word[1:5]), word.text] for word in line.words] for line in lines_of([page])]
    return JsonResponse({"lines": lines}, headers=KEPT)


def _document(item: WorkItem, document_id: UUID, number: int) -> Document:
    document = get_object_or_404(item.generations.select_related("artifact"), id=document_id)
    if not (document.pages and document.first_page <= number <= document.last_page):
        raise Http404
    return document


def original(request: HttpRequest, item: WorkItem) -> FileResponse:
    if item.delivery is None:
        raise Http404
    return _download(files.original(item.delivery.artifact), item.delivery.file_name)


def own_pages(request: HttpRequest, item: WorkItem) -> FileResponse:
    return _download(*own_file(item))


def own_file(item: WorkItem) -> tuple[bytes, str]:
    """The file as it came or, if it holds other documents too, a PDF of this one; a workbook whole. With its name."""
    if item.delivery is None:
        raise Http404
    if not (item.is_part and item.document and may_be_cut_again(item)):
        return files.original(item.delivery.artifact), item.delivery.file_name
    return pages.as_pdf(item.document), f"{PurePath(item.delivery.file_name).stem}, {item.page_range}.pdf"


def _download(content: bytes, name: str) -> FileResponse:
    """Never inline, where a stranger's file could run script in the console's origin."""
    return FileResponse(
        BytesIO(content), as_attachment=True, filename=name, content_type="application/octet-stream"
    )
