"""Pages typed as plain text, so that a test shows its layout.

Two spaces or more part phrases. A line that starts with ^ is set large, a line of ~~~ sends the rest of the
page to its foot, and a line of === starts a new page.
"""

import re
from textwrap import dedent

from pipeline.reading.interpreter import interpret
from pipeline.reading.page import Page, Word
from pipeline.reading.results import Hints

SIZE, PITCH, LEADING, MARGIN = 9, 4.8, 12.5, 36
WIDTH, HEIGHT = 595, 842


def typeset(text, ocr=False):
    sheets = re.split(r"^===\n", dedent(text).strip("\n") + "\n", flags=re.MULTILINE)
    return [Page(number, WIDTH, HEIGHT, _words(sheet), ocr) for number, sheet in enumerate(sheets, 1)]


def read(text, **hints):
    return interpret(typeset(text), Hints(**hints)).fields


def _words(sheet):
    body, _, foot = (part.splitlines() for part in sheet.partition("~~~\n"))
    placed = [(MARGIN + LEADING * row, line) for row, line in enumerate(body)]
    placed += [(HEIGHT - MARGIN - LEADING * (len(foot) - row), line) for row, line in enumerate(foot)]
    words = []
    for top, line in placed:
        size = 15 if line.startswith("^") else SIZE
        for phrase in re.finditer(r"\S+(?: \S+)*", line.removeprefix("^")):
            left = MARGIN + PITCH * phrase.start()
            for word in re.finditer(r"\S+", phrase[0]):
                x0, x1 = (left + PITCH * at for at in word.span())
                words.append(Word(word[0], x0, top + SIZE - size, x1, top + SIZE, size))
    return words
