"""A PDF page as a picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pymupdf

if TYPE_CHECKING:
    from PIL.Image import Image


def picture(page: pymupdf.Page, scale: float, mode: str) -> Image:
    from PIL import Image

    colours = pymupdf.csGRAY if mode == "L" else pymupdf.csRGB
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=colours)
    return Image.frombytes(mode, (pixmap.width, pixmap.height), pixmap.samples_mv)
