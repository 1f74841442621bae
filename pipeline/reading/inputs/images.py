"""Scans and photos: JPEG, PNG, WebP, HEIC, and TIFF with any number of pages."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import ExifTags, Image, ImageOps

from pipeline.reading.inputs import heic, limits
from pipeline.reading.inputs.file import A4_AREA, OpenFile
from pipeline.reading.page import Page
from pipeline.reading.results import Unreadable

Image.MAX_IMAGE_PIXELS = None  # limits.check_pixels does this job, with a message for the sender.

FORMATS = {
    "image/jpeg": "JPEG",
    "image/png": "PNG",
    "image/tiff": "TIFF",
    "image/webp": "WEBP",
    "image/heic": "PPM",
}
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
THUMBNAIL_SUBFILE = 1


class ImageFile(OpenFile):
    needs_ocr = True

    def __init__(self, content: bytes, mime: str) -> None:
        self.mime = mime
        self._content = heic.as_ppm(content) if mime == "image/heic" else content
        with self._opened() as image:
            self._frames = dict(self._page_frames(image))
            # Decoding the last frame shows that the file is whole. For that a JPEG may be small.
            image.draft(None, (1, 1))
            image.load()
        self.page_count = len(self._frames)

    def _page_frames(self, image: Image.Image) -> Iterator[tuple[int, tuple[float, float]]]:
        """Each page's frame and size. Only TIFF has pages; other formats' extra frames are previews."""
        count = getattr(image, "n_frames", 1) if self.mime == "image/tiff" else 1
        limits.check_pages(count)
        for frame in range(count):
            if frame:
                image.seek(frame)
            limits.check_pixels(*image.size)
            if not (frame and image.getexif().get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL_SUBFILE):
                yield frame, self._size_in_points(image)

    def _size_in_points(self, image: Image.Image) -> tuple[float, float]:
        """Cameras make up their resolution, so every page is given the area of A4."""
        width, height = map(float, image.size)
        # Pillow turns a TIFF by itself.
        if image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS_ORIENTATIONS:
            width, height = height, width
        across, down = image.info.get("dpi", (1, 1))
        if image.format == "TIFF" and across > 0 and down > 0:
            height *= float(across) / float(down)  # A fax's pixels are twice as tall as they are wide.
        scale = math.sqrt(A4_AREA / (width * height))
        return width * scale, height * scale

    @contextmanager
    def _opened(self) -> Iterator[Image.Image]:
        try:
            with Image.open(io.BytesIO(self._content), formats=[FORMATS[self.mime]]) as image:
                yield image
        except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
            raise Unreadable("damaged", "The image is damaged or truncated and cannot be decoded.") from error

    def _read_page(self, number: int) -> Page:
        return self._read_by_ocr(number)

    def _size(self, number: int) -> tuple[float, float]:
        return list(self._frames.values())[number - 1]

    def _picture(self, number: int, scale: float, mode: str) -> Image.Image:
        width, height = self._size(number)
        with self._opened() as image:
            if frame := list(self._frames)[number - 1]:
                image.seek(frame)
            scale = min(scale, math.sqrt(math.prod(image.size) / A4_AREA))
            size = max(1, round(width * scale)), max(1, round(height * scale))
            image.draft(
                mode, (min(size), min(size))
            )  # A large JPEG decodes faster at a fraction of its size.
            ImageOps.exif_transpose(image, in_place=True)
            return _on_white(image, mode, size)


def _on_white(image: Image.Image, mode: str, size: tuple[int, int]) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.point(lambda level: level / 257)
    if not image.has_transparency_data:
        return image.convert(mode).resize(size, Image.Resampling.HAMMING)
    small = image.convert(f"{mode}A").resize(size, Image.Resampling.HAMMING)
    paper = Image.new(mode, size, "white")
    paper.paste(small, mask=small)
    return paper
