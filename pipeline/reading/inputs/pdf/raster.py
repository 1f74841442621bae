"""A PDF page as a picture."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pymupdf

if TYPE_CHECKING:
    from PIL.Image import Image


@contextmanager
def rough_colours() -> Iterator[None]:
    """Telling ink from paper needs no colour profiles, which are slow to load and to apply."""
    pymupdf.TOOLS.set_icc(False)
    try:
        yield
    finally:
        pymupdf.TOOLS.set_icc(True)


def picture(page: pymupdf.Page, scale: float, mode: str) -> Image:
    from PIL import Image

    colours = pymupdf.csGRAY if mode == "L" else pymupdf.csRGB
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=colours)
    return Image.frombytes(mode, (pixmap.width, pixmap.height), pixmap.samples_mv)
