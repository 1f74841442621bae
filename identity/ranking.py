"""How alike two names are. `benchmarks/matching.py` measures how often the best score is right."""

from rapidfuzz.distance import OSA, LCSseq

from identity import spelling

SHOWN = 0.45
LIKELY = 0.85
LEAD = 0.05
AT_ODDS = 0.8
"""Scales the score of names that differ in more than spelling, which keeps it under `LIKELY`."""

_FORMS = """ab ag aps as bhd bv co corp fze fzco gmbh inc kg kk llc llp lda ltd ltda nv ohg oy plc pte pty pvt sa
sarl sas sdn sl spa srl sro ug"""
LEGAL_FORMS = frozenset(_FORMS.split())


def similarity(one: str, other: str) -> float:
    (ours, our_forms), (theirs, their_forms) = _parts(one), _parts(other)
    if not ours or not theirs:
        return 0.0
    at_odds = not (our_forms <= their_forms or their_forms <= our_forms) or _numbers(ours) != _numbers(theirs)
    score = 1.0
    if "".join(ours) != "".join(theirs):
        fits = [
            (max(_word_similarity(word, each) for each in others), min(len(word), 6))
            for words, others in ((ours, theirs), (theirs, ours))
            for word in words
        ]
        score = sum(fit * weight for fit, weight in fits) / sum(weight for _, weight in fits)
        at_odds = at_odds or not all(fit for fit, _ in fits)
    return score * AT_ODDS if at_odds else score


def stands_out(scores: list[float]) -> bool:
    """Given the scores, best first."""
    best, second = [*scores, 0.0, 0.0][:2]
    return best >= LIKELY and best - second >= LEAD


def _parts(name: str) -> tuple[list[str], frozenset[str]]:
    words = [word for word in spelling.words(name[:300].replace(".", "")) if word not in ("the", "and")]
    core = words[:1] + [word for word in words[1:] if word not in LEGAL_FORMS]
    return core, LEGAL_FORMS.intersection(words[1:])


def _numbers(words: list[str]) -> list[str]:
    return sorted("".join(filter(str.isdigit, word)) for word in words if not word.isalpha())


def _word_similarity(one: str, other: str) -> float:
    if one == other:
        return 1.0
    short, long = sorted((one, other), key=len)
    if len(long) > 4 and OSA.distance(one, other, score_cutoff=1) == 1:
        return 1 - 1 / len(long)
    is_contraction = (
        short[0] == long[0]
        and not set(short[1:]) & set("aeiou")
        and LCSseq.similarity(short, long) == len(short)
    )
    return 0.8 if len(short) > 2 and (long.startswith(short) or is_contraction) else 0.0
