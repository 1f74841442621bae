"""Pages that only repeat earlier ones, as an original is followed by its duplicate."""

import re

from pipeline.reading.page import Page

FIGURE = re.compile(r"(?!\d+/\d{1,3}$).*\d.*\d")
"""Two digits or more, but not a page's "2/3"."""
FEWEST_FIGURES = 4


def without_copies(pages: list[Page]) -> list[Page]:
    """Copies run from the first page again, with the same figures; equal pages of one long table do not."""
    if len(pages) == 1:
        return pages
    figures = [sorted(word.text for word in page.words if FIGURE.match(word.text)) for page in pages]
    if len(figures[0]) < FEWEST_FIGURES or figures[0] not in figures[1:]:
        return pages
    again = figures.index(figures[0], 1)
    return [page for at, page in enumerate(pages) if at < again or figures[at] not in figures[:again]]
