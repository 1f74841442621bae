"""What a scanner or a phone does to a page."""

import io
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, Self

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

from pipeline.reading.synthetic.rendered import Rendered


@dataclass(frozen=True, slots=True, kw_only=True)
class Noise:
    """The default is a clean office scan."""

    dpi: int = 200
    skew: float = 0
    """Degrees, anticlockwise, like `rotation`."""
    rotation: Literal[0, 90, 180, 270] = 0
    blur: float = 0
    """A radius in pixels."""
    grain: float = 0
    """The deviation of each pixel, in grey levels."""
    shadow: float = 0
    """How much darker the far corner is, from 0 to 1."""
    quality: int = 80
    """Of the JPEG."""

    @classmethod
    def from_seed(cls, seed: int, *, photo: bool = False) -> Self:
        rng = Random(f"noise:{seed}")
        return cls(
            dpi=rng.choice([150, 200, 200, 300]),
            skew=rng.uniform(-1, 1) * (4 if photo else 1.5),
            rotation=rng.choice([90, 180, 270]) if rng.random() < 0.12 else 0,
            blur=rng.uniform(0.3, 0.9) if photo else rng.uniform(0, 0.7),
            grain=rng.uniform(1, 7),
            shadow=rng.uniform(0.15, 0.45) if photo else 0,
            quality=rng.randint(40, 85),
        )


CLEAN = Noise()


def scan(rendered: Rendered, noise: Noise = CLEAN, *, as_image: bool = False) -> Rendered:
    """A PDF of pictures with no text in it. With `as_image`, a paper of one page comes as a JPEG."""
    with pymupdf.open(stream=rendered.content) as original, pymupdf.open() as scanned:
        for page in original:
            picture, file = _picture(page, noise), io.BytesIO()
            picture.save(file, "JPEG", quality=noise.quality, dpi=(noise.dpi, noise.dpi))
            if as_image and len(original) == 1:
                return replace(rendered, content=file.getvalue(), suffix=".jpg")
            width, height = (pixels * 72 / noise.dpi for pixels in picture.size)
            sheet = scanned.new_page(width=width, height=height)
            sheet.insert_image(sheet.rect, stream=file.getvalue())
        return replace(rendered, content=scanned.tobytes(no_new_id=True))


def _picture(page: pymupdf.Page, noise: Noise) -> Image.Image:
    pixmap = page.get_pixmap(dpi=noise.dpi, colorspace=pymupdf.csGRAY)
    picture = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
    # A photo shows the desk around the page; a scanner's lid is white.
    background = 110 if noise.shadow else 255
    picture = picture.rotate(noise.skew, Image.Resampling.BILINEAR, expand=True, fillcolor=background)
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(noise.blur)), dtype=np.float32)
    down, across = (np.linspace(0, noise.shadow / 2, side, dtype=np.float32) for side in pixels.shape)
    pixels *= 1 - down[:, None] - across
    pixels += noise.grain * np.random.default_rng(page.number).standard_normal(pixels.shape, np.float32)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).rotate(noise.rotation, expand=True)
