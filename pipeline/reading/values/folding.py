"""Text without case or accents. Folding keeps the length, so an offset means the same in both forms."""

import unicodedata

LOOKALIKES = dict(zip("łøđßı°№’`´–—−‐‑\u00a0\u202f\u2009", "lodsio#'''-----   ", strict=True))


class _Table(dict[int, str]):
    def __missing__(self, code: int) -> str:
        lower = chr(code).lower()[0]
        self[code] = LOOKALIKES.get(lower) or unicodedata.normalize("NFKD", lower)[0].lower()
        return self[code]


_TABLE = _Table()


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_TABLE)


def squeeze(text: str) -> str:
    """Only the letters and digits, folded: the form in which two spellings of one code or name compare."""
    return "".join(filter(str.isalnum, fold(text)))
