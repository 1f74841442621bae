"""The currency of the total."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.invoice.figures import Figure
from pipeline.reading.layout.labelled import values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.values import countries, currencies

LOCAL_TAX = re.compile(r"\b(?:GST|HST|TPS|IVA)\b[^\n]*[1-9]\d*[.,]\d\d")
IN_WORDS = re.compile(r"\b(?:only|in words|thousand|hundred)\b")
SURE_CODES = currencies.CODES - currencies.ALSO_WORDS

Mention = tuple[Span, str, float]
"""A code or sign, and the name and weight of that evidence."""
Meanings = dict[tuple[str, ...], Candidate]


def read(sheet: Sheet, totals: list[Figure], heading: Collection[int]) -> Finding:
    """`totals` are the places where the total is printed, and `heading` the lines over the table."""
    by_meaning: Meanings = {}
    for mark, name, points in (*_by_total(sheet, totals), *_elsewhere(sheet, heading)):
        candidate = by_meaning.setdefault(currencies.meanings(mark.text), Candidate(None, mark))
        candidate.evidence[name] = max(candidate.evidence.get(name, 0.0), points)
    guessed = _settle_signs(sheet, by_meaning)
    local = _local_currencies(sheet)
    for each in by_meaning.values():
        each.evidence["country"] = 1.0 * (each.value in local)
    finding = choose(each for each in by_meaning.values() if each.value)
    if not finding.span:
        return _from_country(local)
    finding.doubt("It is mentioned, but not beside the amounts.", when=finding.signals["score"] < 2.3)
    others = [each.value for each in finding.rivals if each.score >= 2.3 and finding.margin < 3]
    finding.doubt(f"Amounts are printed in {' and '.join(others)} too.", when=others)
    return finding.doubt(
        f"The sign {finding.span.text} stands for several currencies, and the page does not say which.",
        when=any(each is finding.chosen for each in guessed),
    )


def _by_total(sheet: Sheet, totals: list[Figure]) -> Iterator[Mention]:
    for rank, figure in enumerate(totals[:8]):
        weight = 0.75 if rank else 1.0
        if figure.number.currency:
            yield _mark_in(figure.span, figure.number.currency), "on the total", 4.0 * weight
        cells = [each for each in sheet.beside(figure.span) if len(each.text) < 6]
        marks = [each for each in cells if len(each.text) > 1 and currencies.meanings(each.text)]
        for words in filter(None, (figure.caption, *cells)):
            marks += _marks(words)
        yield from ((mark, "by the total", 3.0 * weight) for mark in marks)


def _elsewhere(sheet: Sheet, heading: Collection[int]) -> Iterator[Mention]:
    for label in sheet.labelled("currency")[:10]:
        for words, _ in values_of(sheet, label):
            yield from ((mark, "labelled", 3.0) for mark in _marks(words))
    counts: Counter[str] = Counter()
    for line in sheet.ends:
        for span, number in sheet.numbers[line.index]:
            mark = number.currency
            if mark and (number.decimals == 2 or not mark.isalpha() or mark in SURE_CODES):
                counts[mark] += 1
                if counts[mark] < 5:
                    yield _mark_in(span, mark), "on amounts", 0.5 + 0.5 * counts[mark]
        for each in _marks(line.whole()):
            yield each, "mentioned", 2.5 if line.index in heading or IN_WORDS.search(line.folded) else 1.2


def _mark_in(amount: Span, mark: str) -> Span:
    at = amount.text.find(mark)
    if mark == "$" and not at and re.search(r"(?:^| )(?:us|ca|au|nz|sg|hk|mx) $", amount.before):
        return Span(amount.line, amount.start - 3, amount.start + 1)
    return amount.part(at, at + len(mark))


def _marks(words: Span) -> Iterator[Span]:
    for match in currencies.FREE_MARK.finditer(words.text):
        if currencies.meanings(match[0]) and (
            match[0] not in currencies.ALSO_WORDS or match[0] == words.text
        ):
            yield words.part(*match.span())


def _settle_signs(sheet: Sheet, by_meaning: Meanings) -> list[Candidate]:
    """Gives each mark its code. Returns those where that was a guess."""
    guessed = []
    for codes, candidate in sorted(by_meaning.items(), key=lambda pair: len(pair[0])):
        named = sorted(
            (by_meaning[code,] for code in codes if (code,) in by_meaning), key=lambda each: -each.score
        )
        if len(codes) == 1:
            candidate.value = codes[0]
        elif named:
            # A code in passing, such as that of a second bank account, may not be what the sign means.
            outweighed = len(named) > 1 and named[1].score > named[0].score - 2
            if outweighed or (named[0].score < 2 and named[0].value != _by_country(sheet, codes)[0]):
                guessed.append(named[0])
            named[0].evidence["sign"] = candidate.score
        else:
            candidate.value, sure = _by_country(sheet, codes)
            guessed += [] if sure else [candidate]
    return guessed


def _by_country(sheet: Sheet, codes: tuple[str, ...]) -> tuple[str, bool]:
    """The likeliest of a sign's currencies, and whether the page leaves no other."""
    local = {code: signs for code, signs in _local_currencies(sheet).items() if code in codes}
    if not local:
        return codes[0], False
    first = next(iter(local))
    # US dollars cross borders: an address does not make a dollar that country's own, but its tax does.
    if codes[0] == "USD" != first and not LOCAL_TAX.search(sheet.text):
        return first if local[first] > 1 and "USD" not in local else "USD", False
    return first, len(local) == 1


def _local_currencies(sheet: Sheet) -> dict[str, int]:
    signs: Counter[str] = Counter()
    for country, count in sheet.countries.items():
        signs[countries.COUNTRIES[country].currency] += count
    return dict(signs.most_common())


def _from_country(local: dict[str, int]) -> Finding:
    if not local:
        return Finding().doubt("No currency is printed.")
    first, *others = (Candidate(code, None) for code in local)
    return Finding(first, others[:2]).doubt(
        "No currency is printed; this is that of the country on the page."
    )
