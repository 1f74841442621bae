"""Text from a file, made fit to store and show."""

import re

UNPRINTABLE = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Without control characters, line breaks apart, and without halves of surrogate pairs."""
    return UNPRINTABLE.sub("", text)
