"""The month's figures, as Markdown tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from benchmarks.month.post import DAYS, Letter
from benchmarks.month.running import Asked, Month

WEEKS = range(4)
SPOT_CHECK = "audit"
CAUSES = {
    "entity supplier": "who the supplier is",
    "entity own_entity": "which of our companies it is for",
    "bank_account": "a new bank account",
    "version": "another version of a bill",
    "duplicate": "a possible duplicate",
    "order": "which order it bills",
}


def week(letter: Letter) -> int:
    return DAYS.index(letter.day) // 5


def questions(month: Month, letter: Letter) -> list[Asked]:
    return [each for each in month.asked[letter] if each.kind != SPOT_CHECK]


def lines(month: Month) -> Iterator[str]:
    yield from _table("", _shares(month))
    yield from _table("questions, by cause", _counted(_causes(month)))
    yield from _table("flagged fields", _counted(_fields(month))[:12])
    yield f"Wrong bills: {len({letter or said for letter, said in month.faults})}"
    for letter, said in month.faults:
        yield f"- {described(letter)}: {said}" if letter else f"- {said}"


def described(letter: Letter) -> str:
    number = letter.paper.number if letter.paper else ""
    scanned = "scanned " * bool(letter.noise)
    return f"{letter.day}, {scanned}{letter.kind} {number} from {letter.supplier.party.name}"


def _shares(month: Month) -> list[list[object]]:
    post = [[each for each in month.letters.values() if week(each) == at] for at in WEEKS]
    firsts = {each.supplier: week(each) for each in reversed(month.letters.values())}
    quiet = [sum(not questions(month, each) for each in letters) for letters in post]
    checked = Counter(
        week(key) for key, asked in month.asked.items() for each in asked if each.kind == SPOT_CHECK
    )
    return [
        ["documents", *map(len, post)],
        ["suppliers met for the first time", *(list(firsts.values()).count(at) for at in WEEKS)],
        ["raise no question", *(f"{quiet[at] / max(len(post[at]), 1):.1%}" for at in WEEKS)],
        ["spot checks", *(checked[at] for at in WEEKS)],
    ]


def _causes(month: Month) -> Iterator[tuple[str, int]]:
    for letter in month.letters.values():
        for each in questions(month, letter):
            about_fields = f"flagged fields, {'one or more wrong' if each.corrected else 'all right'}"
            yield about_fields if each.doubts else CAUSES.get(each.kind, each.kind), week(letter)


def _fields(month: Month) -> Iterator[tuple[str, int]]:
    for letter in month.letters.values():
        yield from ((name, week(letter)) for each in month.asked[letter] for name in each.doubts)


def _counted(events: Iterable[tuple[str, int]]) -> list[list[object]]:
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for name, at in events:
        counts[name][at] += 1
    commonest = sorted(counts, key=lambda name: -counts[name].total())
    return [[name, *(counts[name][at] for at in WEEKS)] for name in commonest]


def _table(title: str, rows: list[list[object]]) -> Iterator[str]:
    for row in ([title, *(f"week {at + 1}" for at in WEEKS)], ["---"] * 5, *rows):
        yield f"| {' | '.join(map(str, row))} |"
    yield ""
