"""What every kind of file offers once it is open."""

from abc import ABC, abstractmethod

from pipeline.reading.page import Box, Page, Word


class OpenFile(ABC):
    mime: str
    page_count: int
    _pages: list[Page] | None = None

    @property
    @abstractmethod
    def needs_ocr(self) -> bool:
        """Whether `pages` will be slow. Asking runs no OCR."""

    def pages(self) -> list[Page]:
        if self._pages is None:
            self._pages = [self._read_page(number) for number in range(1, self.page_count + 1)]
        return self._pages

    def reread(self, page: Page, box: Box) -> list[Word]:
        return []

    @abstractmethod
    def render(self, number: int, dpi: int, turn: float = 0) -> bytes:
        """A JPEG of a page, counted from 1. With that page's `turn`, it is in the frame of its words."""

    @abstractmethod
    def _read_page(self, number: int) -> Page: ...
