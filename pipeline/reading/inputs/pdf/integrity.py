"""Whether a PDF is whole. MuPDF mends what it can and goes on, so a page may lose its total unnoticed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import pymupdf

from pipeline.reading.results import Unreadable

# MuPDF would print these on standard output.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)

OBJECT_START = re.compile(rb"\d\s+\d+\s+obj\b")
LOST_CONTENT = re.compile(
    r"zlib error|premature end|read error|cannot (find|load) (object|XObject|image)|not a stream|corrupt"
    r"|object out of range|too many syntax errors|non-page object",
    re.IGNORECASE,
)
DAMAGE = (RuntimeError, pymupdf.mupdf.FzErrorBase)


def open_document(content: bytes, password: str | None) -> pymupdf.Document:
    end = content.rfind(b"%%EOF")
    cut_short = Unreadable("damaged", "The PDF is truncated: its end is missing. Send the whole file again.")
    if end >= 0 and OBJECT_START.search(content, end):
        raise cut_short
    try:
        document = pymupdf.open(stream=content, filetype="pdf")
    except DAMAGE as error:
        raise (
            cut_short if end < 0 else Unreadable("damaged", "The PDF is damaged and cannot be opened.")
        ) from error
    if end < 0 and document.is_repaired:
        raise cut_short
    # A PDF with only an owner's password opens by itself.
    if document.is_encrypted:
        if not password:
            raise Unreadable("password_required", "The PDF is locked. Its password is needed to read it.")
        if not document.authenticate(password):
            raise Unreadable("wrong_password", "The password does not open this PDF.")
    return document


@contextmanager
def refusing_damage(part: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise Unreadable("damaged", f"The PDF is damaged: {part} cannot be read.") from error


def page_of(document: pymupdf.Document, number: int) -> pymupdf.Page:
    try:
        return document[number - 1]
    except (*DAMAGE, IndexError, ValueError) as error:
        raise Unreadable("damaged", f"The PDF is damaged: page {number} is missing.") from error


def forget_complaints() -> None:
    pymupdf.TOOLS.mupdf_warnings(reset=True)


def doubts_about(page: pymupdf.Page) -> list[str]:
    """Judge what MuPDF has complained of since it was last asked, while it drew `page`."""
    if not LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings(reset=True)):
        return []
    whole = all(page.parent.xref_is_stream(xref) for xref in page.get_contents())
    if not (whole and page.read_contents()) or LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings(reset=True)):
        raise Unreadable("damaged", f"The PDF is damaged: part of page {page.number + 1} is missing.")
    return ["A font or picture on this page is damaged, so some print may be missing."]
