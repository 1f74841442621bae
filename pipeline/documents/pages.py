"""A file's pages, as images for the console and as words for finding a value. Both are kept as renditions."""

import json
import threading
from dataclasses import asdict

from intake import files
from intake.models import Artifact, Rendition
from pipeline.documents.models import Document
from pipeline.reading.inputs import open_file
from pipeline.reading.page import Barcode, Page, Word

DPI = 144
# MuPDF is not thread-safe, and the web server has threads.
MUPDF = threading.Lock()


def image(document: Document, number: int, dpi: int = DPI) -> bytes:
    turn = document.pages[number - document.first_page]["turn"]

    def render() -> bytes:
        content = files.readable(document.artifact)
        with MUPDF:
            return open_file(content).render(number, dpi, turn)

    return files.rendition(document.artifact, Rendition.Kind.PAGE_IMAGE, render, f"-{number}-{turn:g}-{dpi}")


def keep_words(artifact: Artifact, pages: list[Page]) -> None:
    stored = [asdict(page) for page in pages]
    files.keep(artifact, Rendition.Kind.TEXT_LAYER, json.dumps(stored).encode())


def words(document: Document) -> list[Page]:
    """Only OCR's words are stored; a digital file gives its own again in milliseconds."""
    if stored := files.find(document.artifact, Rendition.Kind.TEXT_LAYER):
        pages = [Page(**page) for page in json.loads(stored)]
        for page in pages:
            page.words = [Word(*each) for each in page.words]
            page.barcodes = [Barcode(*each) for each in page.barcodes]
    else:
        content = files.readable(document.artifact)
        with MUPDF:
            pages = open_file(content).pages()
    return pages[document.first_page - 1 : document.last_page]
