"""PDF files."""

from typing import TYPE_CHECKING

import pymupdf

from pipeline.reading.inputs import formats, limits
from pipeline.reading.inputs.file import OpenFile
from pipeline.reading.page import Page, Word
from pipeline.reading.results import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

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
        return any(len(page.get_text("words")) < 5 for page in self._document)

    def _size(self, number: int) -> tuple[float, float]:
        area = self._document[number - 1].rect
        return area.width, area.height

    def _picture(self, number: int, scale: float, mode: str) -> "Image":
        from PIL import Image

        colours = pymupdf.csGRAY if mode == "L" else pymupdf.csRGB
        pixmap = self._document[number - 1].get_pixmap(
            matrix=pymupdf.Matrix(scale, scale), colorspace=colours
        )
        return Image.frombytes(mode, (pixmap.width, pixmap.height), pixmap.samples_mv)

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
        if len(words) < 5:
            return self._read_by_ocr(number)
        return Page(number, page.rect.width, page.rect.height, words)
