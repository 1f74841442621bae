"""Text from a file, made fit to store and show."""

import re
import unicodedata

UNPRINTABLE = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """With composed accents and no control characters but line breaks."""
    return unicodedata.normalize("NFC", UNPRINTABLE.sub("", text))
