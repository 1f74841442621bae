"""The XML files that a PDF carries, such as a Factur-X or ZUGFeRD invoice."""

from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

from pipeline.reading.inputs import limits
from pipeline.reading.inputs.text import printable

MAX_FILES = 10


def xml_files(document: pymupdf.Document) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    room = limits.MAX_BYTES
    for specification in _specifications(mupdf.pdf_specifics(document.this)):
        name = printable(mupdf.pdf_to_text_string(mupdf.pdf_dict_getsa(specification, "UF", "F")))[:100]
        stream = mupdf.pdf_dict_getsa(mupdf.pdf_dict_gets(specification, "EF"), "F", "UF")
        if name.lower().endswith(".xml") and name not in files and mupdf.pdf_is_stream(stream):
            files[name] = _unpacked(stream, room)
            room -= len(files[name])
        if len(files) == MAX_FILES:
            break
    return files


def _specifications(pdf: mupdf.PdfDocument) -> Iterator[mupdf.PdfObj]:
    """Writers list a file in the tree of embedded files, among the associated files, or in both."""
    named = mupdf.pdf_load_name_tree(pdf, mupdf.pdf_new_name("EmbeddedFiles"))
    for index in range(mupdf.pdf_dict_len(named)):
        yield mupdf.pdf_dict_get_val(named, index)
    associated = mupdf.pdf_dict_getp(mupdf.pdf_trailer(pdf), "Root/AF")
    for index in range(mupdf.pdf_array_len(associated)):
        yield mupdf.pdf_array_get(associated, index)


def _unpacked(stream: mupdf.PdfObj, room: int) -> bytes:
    # A small stream can unpack to gigabytes, so it is measured before it is kept.
    limits.check_attachment(mupdf.fz_skip(mupdf.pdf_open_stream(stream), room + 1), room)
    return mupdf.fz_buffer_extract_copy(mupdf.pdf_load_stream(stream))
