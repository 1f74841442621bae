"""Pages made harder on purpose. Clean cases are nearly all read right, and so teach a calibrator nothing."""

import re
from dataclasses import replace
from random import Random

from pipeline.reading import vocabulary
from pipeline.reading.page import Page, Word
from pipeline.reading.values.folding import fold, squeeze

UNKNOWN_LABELS = 0.25
LOST_WORDS = 0.03
MISREAD_WORDS = 0.03
LOOKALIKES = str.maketrans("0135678aceilnoBEOS", "8785138oecl1mc8F05")


def weathered(pages: list[Page], issuer: str, random: Random) -> list[Page]:
    """The pages with one kind of trouble that real ones bring. Their true values stay the same."""
    kept = set(map(squeeze, issuer.split()))
    trouble = random.choice(TROUBLES)
    salt = random.random()
    return [trouble(page, kept, salt) for page in pages]


def _unknown_labels(page: Page, issuer: set[str], salt: float) -> Page:
    """Some of the wordings are ones that the vocabulary lacks, wherever they stand."""
    lexicons = [vocabulary.lexicon(section) for section in ("labels", "sums", "columns")]

    def disguised(word: Word) -> Word:
        key = squeeze(word.text)
        if not key.isalpha() or key in issuer or not any(each.scan(fold(word.text)) for each in lexicons):
            return word
        is_chosen = Random(f"{salt}{key}").random() < UNKNOWN_LABELS
        return (
            word._replace(text=re.sub(r"\w", lambda each: "Q" if each[0].isupper() else "q", word.text))
            if is_chosen
            else word
        )

    return replace(page, words=[disguised(word) for word in page.words])


def _lost_words(page: Page, issuer: set[str], salt: float) -> Page:
    """Whole labels are pictures, or too faint. Figures stay, for a lost one cannot be known to be missing."""
    random = Random(salt)
    kept = (
        word
        for word in page.words
        if not word.text.isalpha() or squeeze(word.text) in issuer or random.random() > LOST_WORDS * 4
    )
    return replace(page, words=list(kept))


def _logo_for_name(page: Page, issuer: set[str], salt: float) -> Page:
    """The issuer's name in the letterhead is a picture, which only OCR would read."""
    if page.ocr:
        return page
    return replace(
        page,
        words=[word for word in page.words if word.y0 > page.height / 8 or squeeze(word.text) not in issuer],
    )


def _name_unprinted(page: Page, issuer: set[str], salt: float) -> Page:
    """Every place that names the issuer is a picture, so whichever name is chosen is another's."""
    return replace(page, words=[word for word in page.words if squeeze(word.text) not in issuer])


def _cramped(page: Page, issuer: set[str], salt: float) -> Page:
    """Larger type in the same places: columns touch, and lines crowd each other."""
    return replace(page, words=[word._replace(size=word.size * (1.3 + salt)) for word in page.words])


def _misread(page: Page, issuer: set[str], salt: float) -> Page:
    """OCR takes a character for its lookalike, and is mostly, but not always, unsure of that word."""
    random = Random(salt)

    def read(word: Word) -> Word:
        at = random.randrange(len(word.text))
        text = word.text[:at] + word.text[at].translate(LOOKALIKES) + word.text[at + 1 :]
        if text != word.text and random.random() < MISREAD_WORDS:
            return word._replace(text=text, confidence=random.triangular(0.3, 0.98, 0.6))
        return word._replace(confidence=min(word.confidence, 1 - random.betavariate(0.15, 6)))

    return replace(page, words=[read(word) for word in page.words], ocr=True)


TROUBLES = (
    *[_unknown_labels] * 3,
    *[_misread] * 2,
    _lost_words,
    _logo_for_name,
    _name_unprinted,
    _cramped,
    _cramped,
)
