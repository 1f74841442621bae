"""An e-invoice that arrives as plain XML, with pages drawn for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.reading.einvoice import drawing, values
from pipeline.reading.inputs import formats
from pipeline.reading.inputs.file import OpenFile
from pipeline.reading.inputs.pdf import raster
from pipeline.reading.page import Page

if TYPE_CHECKING:
    from PIL.Image import Image


class XmlFile(OpenFile):
    mime = formats.XML
    needs_ocr = False

    def __init__(self, content: bytes) -> None:
        self.invoice = values.read(content)
        self.drawing = drawing.Drawing(self.invoice)
        self.page_count = len(self.drawing.pages)

    def _read_page(self, number: int) -> Page:
        return self.drawing.pages[number - 1]

    def _size(self, number: int) -> tuple[float, float]:
        return drawing.WIDTH, drawing.HEIGHT

    def _picture(self, number: int, scale: float, mode: str) -> Image:
        return raster.picture(self.drawing.as_pdf_page(number), scale, mode)
