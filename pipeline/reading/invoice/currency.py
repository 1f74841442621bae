"""The currency of the total."""

from collections import defaultdict
from collections.abc import Iterator

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.invoice.figures import Figure
from pipeline.reading.layout.labelled import values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.values import countries, currencies

Mention = tuple[str, Span, str, float]
"""A code or sign, where it is printed, and the name and weight of that evidence."""


def read(sheet: Sheet, totals: list[Figure]) -> Finding:
    """`totals` are the places where the total is printed, the chosen one first."""
    by_meaning: dict[tuple[str, ...], Candidate] = {}
    for mark, span, name, points in _mentions(sheet, totals):
        candidate = by_meaning.setdefault(currencies.meanings(mark), Candidate(None, span))
        candidate.evidence[name] = max(candidate.evidence.get(name, 0.0), points)
    guessed = _settle_signs(sheet, by_meaning)
    finding = choose(each for each in by_meaning.values() if each.value)
    if not finding.chosen:
        return _from_country(sheet)
    if finding.span and any(each is finding.chosen for each in guessed):
        finding.doubt(
            f"The sign {finding.span.text} stands for several currencies, and nothing on the page says which."
        )
    return finding


def _mentions(sheet: Sheet, totals: list[Figure]) -> Iterator[Mention]:
    for figure in totals[:8]:
        if mark := figure.number.currency:
            at = figure.span.text.find(mark)
            yield mark, figure.span.part(at, at + len(mark)), "on the total", 4.0
        for words in filter(
            None, (figure.caption, *(each for each in sheet.beside(figure.span) if len(each.text) < 6))
        ):
            yield from ((mark, span, "by the total", 3.0) for mark, span in _marks(words))
    for label in sheet.labelled("currency")[:10]:
        for words, _ in values_of(sheet, label):
            yield from ((mark, span, "labelled", 3.0) for mark, span in _marks(words))
    counts: dict[str, int] = defaultdict(int)
    for line in sheet.lines[:150] + sheet.lines[150:][-100:]:
        for span, number in sheet.numbers[line.index]:
            if (mark := number.currency) and (number.decimals or len(mark) > 2 or not mark.isalpha()):
                counts[mark] += 1
                at = span.text.find(mark)
                yield mark, span.part(at, at + len(mark)), "on amounts", min(0.5 + 0.5 * counts[mark], 2.5)
        yield from ((mark, span, "mentioned", 1.2) for mark, span in _marks(line.whole()))


def _marks(words: Span) -> Iterator[tuple[str, Span]]:
    """Marks that mean a currency even with no number beside them."""
    text = words.text
    for match in currencies.FREE_MARK.finditer(text):
        if currencies.meanings(match[0]) and match[0] not in currencies.ALSO_WORDS:
            yield match[0], words.part(*match.span())


def _settle_signs(sheet: Sheet, by_meaning: dict[tuple[str, ...], Candidate]) -> list[Candidate]:
    """Gives each mark its code. Returns those where that was a guess."""
    guessed = []
    for codes, candidate in sorted(by_meaning.items(), key=lambda pair: len(pair[0])):
        named = [by_meaning[(code,)] for code in codes if (code,) in by_meaning]
        if len(codes) == 1:
            candidate.value = codes[0]
        elif named:
            best = max(named, key=lambda each: each.score)
            if len(named) > 1 and sorted(each.score for each in named)[-2] > best.score - 2:
                guessed.append(best)
            best.evidence["sign"] = candidate.score
        else:
            local = [
                code
                for country, _ in sheet.countries.most_common()
                if (code := countries.COUNTRIES[country].currency) in codes
            ]
            candidate.value = local[0] if local else codes[0]
            if len(set(local)) != 1:
                guessed.append(candidate)
    return guessed


def _from_country(sheet: Sheet) -> Finding:
    codes = list(
        dict.fromkeys(countries.COUNTRIES[country].currency for country, _ in sheet.countries.most_common())
    )
    if not codes:
        return Finding().doubt("No currency is printed.")
    finding = Finding(Candidate(codes[0], None), [Candidate(code, None) for code in codes[1:3]])
    return finding.doubt("No currency is printed; this is that of the country in the address.")
