"""Draws text and shapes into a PDF, in points from the top left.

Page content is written as PDF operators, because PyMuPDF's drawing calls take a millisecond each.
"""

import math
from functools import cache
from random import Random
from typing import Literal

import pymupdf

from pipeline.reading.synthetic.layout import Colour

Align = Literal["left", "right", "centre"]
BLACK: Colour = (0, 0, 0)
GREY: Colour = (0.38, 0.38, 0.38)
PALE: Colour = (0.94, 0.94, 0.95)
WHITE: Colour = (1, 1, 1)
FAMILIES = {"sans": ("helv", "hebo"), "serif": ("tiro", "tibo"), "mono": ("cour", "cobo")}


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


@cache
def _glyph(font: str, letter: str) -> tuple[str, float]:
    """The glyph's id in hexadecimal, and its width at size 1."""
    if not (glyph := _font(font).has_glyph(ord(letter))):
        raise ValueError(f"The generator's fonts have no {letter!r}.")
    return f"{glyph:04x}", _font(font).glyph_advance(ord(letter))


@cache
def _blank(family: str) -> tuple[bytes, str]:
    """A PDF of one empty page that embeds the family, and the resources that name its two weights."""
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        regular, bold = (
            page.insert_font(f"F{weight}", fontbuffer=_font(name).buffer)
            for weight, name in enumerate(FAMILIES[family])
        )
        return pdf.tobytes(deflate=True, no_new_id=True), f"<</Font<</F0 {regular} 0 R/F1 {bold} 0 R>>>>"


class Canvas:
    def __init__(self, size: tuple[float, float], family: str, font_size: float) -> None:
        self.width, self.height = size
        self.family = family
        self.font_size = font_size
        self.pages: list[list[str]] = [[]]
        self.current = self.pages[0]

    def new_page(self) -> None:
        self.pages.append([])
        self.current = self.pages[-1]

    def measure(self, text: str, size: float | None = None, *, bold: bool = False) -> float:
        font = FAMILIES[self.family][bold]
        return sum(_glyph(font, letter)[1] for letter in text) * (size or self.font_size)

    def fitting_size(self, text: str, width: float, size: float, *, bold: bool = False) -> float:
        return min(size, width / (self.measure(text, 1, bold=bold) or 1))

    def wrap(self, text: str, width: float, size: float | None = None, *, bold: bool = False) -> list[str]:
        lines: list[str] = []
        space = self.measure(" ", size)
        for paragraph in text.split("\n"):
            used = math.inf
            for word in paragraph.split(" "):
                length = self.measure(word, size, bold=bold)
                if used + space + length <= width:
                    lines[-1] += f" {word}"
                    used += space + length
                else:
                    lines.append(word)
                    used = length
        return lines

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        *,
        size: float | None = None,
        bold: bool = False,
        align: Align = "left",
        colour: Colour = BLACK,
        angle: float = 0,
    ) -> None:
        if align != "left":
            x -= self.measure(text, size, bold=bold) / (1 if align == "right" else 2)
        font = FAMILIES[self.family][bold]
        glyphs = "".join(_glyph(font, letter)[0] for letter in text)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        self.current.append(
            f"BT {_rgb(colour)} rg /F{bold:d} {size or self.font_size:.2f} Tf "
            f"{cos:.3f} {sin:.3f} {-sin:.3f} {cos:.3f} {x:.2f} {self.height - baseline:.2f} Tm "
            f"<{glyphs}> Tj ET"
        )

    def rule(self, x0: float, y0: float, x1: float, y1: float, *, colour: Colour = GREY) -> None:
        start, end = f"{x0:.2f} {self.height - y0:.2f}", f"{x1:.2f} {self.height - y1:.2f}"
        self.current.append(f"{_rgb(colour)} RG 0.5 w {start} m {end} l S")

    def box(self, x0: float, y0: float, x1: float, y1: float, *, fill: Colour | None = None) -> None:
        shape = f"{x0:.2f} {self.height - y1:.2f} {x1 - x0:.2f} {y1 - y0:.2f} re"
        self.current.append(f"{_rgb(fill)} rg {shape} f" if fill else f"{_rgb(GREY)} RG 0.5 w {shape} S")

    def bitmap(self, x: float, y: float, side: float, columns: int, grey: bytes) -> None:
        """A square picture, one byte a pixel."""
        self.current.append(
            f"q {side} 0 0 {side} {x:.2f} {self.height - y - side:.2f} cm "
            f"BI /W {columns} /H {columns} /BPC 8 /CS /G /F /AHx ID {grey.hex()}> EI Q"
        )

    def scramble(self, rng: Random) -> None:
        """Changes the order that text is stored in, and not what shows: it all stays above the shapes."""
        for operators in self.pages:
            operators.sort(key=lambda operator: rng.random() if operator.startswith("BT") else -1)

    def pdf(self, cut_at: float | None = None) -> bytes:
        """`cut_at` ends the page that far from its top, as a till cuts its roll."""
        blank, resources = _blank(self.family)
        with pymupdf.open(stream=blank) as pdf:
            for number, operators in enumerate(self.pages):
                page = (pdf.new_page() if number else pdf[0]).xref
                stream = pdf.get_new_xref()
                pdf.update_object(stream, "<<>>")
                shift = f"1 0 0 1 0 {cut_at - self.height:.2f} cm\n" if cut_at else ""
                pdf.update_stream(stream, (shift + "\n".join(operators)).encode())
                pdf.xref_set_key(page, "Contents", f"{stream} 0 R")
                pdf.xref_set_key(page, "Resources", resources)
                pdf.xref_set_key(page, "MediaBox", f"[0 0 {self.width} {cut_at or self.height:.2f}]")
            return pdf.tobytes(no_new_id=True)


def _rgb(colour: Colour) -> str:
    return f"{colour[0]} {colour[1]} {colour[2]}"
