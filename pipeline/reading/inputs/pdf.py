"""PDF files."""

import pymupdf

from pipeline.reading.inputs import formats, limits
from pipeline.reading.inputs.file import OpenFile
from pipeline.reading.page import Page, Word
from pipeline.reading.results import Unreadable

pymupdf.TOOLS.mupdf_display_errors(False)


class PdfFile(OpenFile):
    mime = formats.PDF

    def __init__(self, content: bytes, password: str | None) -> None:
        try:
            self._document = pymupdf.open(stream=content, filetype="pdf")
        except pymupdf.FileDataError as error:
            raise Unreadable("damaged", "The PDF is damaged and cannot be opened.") from error
        if self._document.needs_pass:
            if not password:
                raise Unreadable("password_required", "The PDF is locked with a password.")
            if not self._document.authenticate(password):
                raise Unreadable("wrong_password", "The password does not open this PDF.")
        if self._document.is_repaired and b"%%EOF" not in content[-2048:]:
            raise Unreadable("damaged", "The PDF is truncated: its end is missing.")
        self.page_count = self._document.page_count
        limits.check_pages(self.page_count)

    @property
    def needs_ocr(self) -> bool:
        return False

    def render(self, number: int, dpi: int, turn: float = 0) -> bytes:
        matrix = pymupdf.Matrix(dpi / 72, dpi / 72).prerotate(turn)
        return self._document[number - 1].get_pixmap(matrix=matrix).tobytes("jpeg", jpg_quality=85)

    def _read_page(self, number: int) -> Page:
        page = self._document[number - 1]
        words = []
        for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
            for line in block["lines"]:
                run: list = []
                for span in line["spans"]:
                    for char in [*span["chars"], *([{"c": " "}] if span is line["spans"][-1] else [])]:
                        if not char["c"].isspace():
                            run.append((char, span))
                        elif run:
                            (first, style), (last, _) = run[0], run[-1]
                            size, base = style["size"], first["origin"][1]
                            text = "".join(each["c"] for each, _ in run)
                            box = first["bbox"][0], base - 0.8 * size, last["bbox"][2], base + 0.2 * size
                            words.append(Word(text, *box, size, bool(style["flags"] & 16)))
                            run = []
        return Page(number, page.rect.width, page.rect.height, words)
