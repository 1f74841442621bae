"""From a decided value to the anchors that name it, and from anchors to the values they name."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, islice
from typing import Any, NamedTuple

from pipeline.reading.layout.lines import Span
from pipeline.reading.memory.slots import TOKEN, Slot, Slots
from pipeline.reading.memory.template import Anchor, Rule
from pipeline.reading.values import identifiers
from pipeline.reading.values.folding import squeeze

COMPACT = ("vendor_tax_id", "buyer_tax_id", "bank_account")
MOST_ANCHORS = 4
MOST_PARTS_TRIED = 14


class Option(NamedTuple):
    value: Any
    span: Span | None = None
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class Field:
    """One field on one document."""

    name: str
    kind: str
    slots: Slots
    day_first: bool | None

    def same(self, one: Any, other: Any) -> bool:
        if one is None or other is None or self.kind not in ("amount", "code", "name", "text"):
            return bool(one == other)
        return Decimal(one) == Decimal(other) if self.kind == "amount" else squeeze(one) == squeeze(other)

    def options(self, rule: Rule) -> list[Option]:
        """The different values that the anchors name. An anchor that names as many as it used to counts first."""
        named = [(anchor, self._read(anchor, rule)) for anchor in rule.anchors]
        if rule.summed:
            parts = [each for _, found in named for each in found]
            return [_added(parts)] if parts else []
        distinct = [(anchor, _distinct(found)) for anchor, found in named]
        exact = [found[anchor.nth] for anchor, found in distinct if len(found) == anchor.of]
        if self.name == "tax":
            exact += [_added(found) for anchor, found in named if anchor.of == 1 < len(_distinct(found))]
        if self.kind == "code":
            # Of two labels, one may now stand beside something that is no such code.
            exact = [each for each in exact if not each.doubt] or exact
        unsure = "Its label now stands beside another number of values than before."
        return _distinct(exact or [each._replace(doubt=unsure) for _, found in distinct for each in found])

    def learn(self, value: Any, table: set[int]) -> Rule | None:
        """`table` holds the indexes of the lines on which no header field is looked for."""
        target = abs(Decimal(value)) if self.kind == "amount" else value
        rules: list[Rule] = []
        for key, slots in self.slots.index(self.kind).items():
            outside = (slot for slot in slots if slot.span.line.index not in table)
            if rule := next(filter(None, (self._rule_for(slot, target) for slot in outside)), None):
                found = _distinct(self._read(Anchor(*key), rule))
                nth = next(n for n, each in enumerate(found) if self.same(each.value, target))
                rules.append(replace(rule, anchors=[Anchor(*key, nth, len(found))]))
        if not rules:
            return self._as_sum(target, table) if self.name == "tax" else None
        rules.sort(key=lambda each: (each.anchors[0].way == "place", each.anchors[0].of))
        best = rules[0]
        if self.name == "tax" and best.anchors[0].of > 1:
            return self._as_sum(target, table) or best
        alike = [each.anchors[0] for each in rules if (each.words, each.shape) == (best.words, best.shape)]
        peers = [each for each in alike if (each.way == "place", each.of) == _standing(best.anchors[0])]
        return replace(best, anchors=peers[:MOST_ANCHORS])

    def _rule_for(self, slot: Slot, target: Any) -> Rule | None:
        if self.kind in ("amount", "date"):
            sign = "-" if self.name == "total" and slot.printed.value < 0 else ""
            rule = Rule(shape=sign)
            return rule if self._value(slot, rule).value == target else None
        if not (first := squeeze(slot.span.text)) or not squeeze(target).startswith(first):
            return None
        for words in range(10):
            if self.same((read := self._value(slot, Rule(words=words))).value, target):
                return Rule(words=words, shape=_shape(read.value) if self.kind == "code" else "")
        return None

    def _as_sum(self, target: Decimal, table: set[int]) -> Rule | None:
        """Taxes stand among the last amounts of a document."""
        keys = [
            Anchor(*key)
            for key, slots in self.slots.index("amount").items()
            if all(each.span.line.index not in table and abs(each.printed.value) <= target for each in slots)
            and slots[0].span.line.index > max(table, default=0)
        ]
        for size in (1, 2, 3):
            for anchors in combinations(keys[:MOST_PARTS_TRIED], size):
                if self.options(rule := Rule(list(anchors), summed=True))[0].value == target:
                    return rule
        return None

    def _read(self, anchor: Anchor, rule: Rule) -> list[Option]:
        return [self._value(slot, rule) for slot in self.slots.named(self.kind, anchor)]

    def _value(self, slot: Slot, rule: Rule) -> Option:
        span, printed = slot
        if self.kind == "amount":
            turned = self.name == "total" and printed.value and (printed.value < 0) != (rule.shape == "-")
            doubt = "Its sign is not the usual one in this layout." if turned else ""
            return Option(abs(printed.value), span, doubt)
        if self.kind == "date":
            day = printed.read(self.day_first is not False)
            swapped = self.day_first is not None and day != (
                printed.day_first if self.day_first else printed.month_first
            )
            unsure = swapped or (printed.ambiguous and self.day_first is None)
            return Option(day.isoformat(), span, "Its day and month could be swapped." if unsure else "")
        return self._text(span, rule)

    def _text(self, first: Span, rule: Rule) -> Option:
        rest = Span(first.line, first.start, first.phrase.end)
        tokens = list(islice(TOKEN.finditer(rest.folded), rule.words))
        span = (rest.part(0, tokens[-1].end()) if tokens else rest).trimmed(" .,;:") or first
        value = identifiers.compact(span.text) if self.name in COMPACT else span.text
        usual = not rule.shape or _alike(_shape(value), rule.shape)
        return Option(value, span, "" if usual else "It does not look like the earlier ones in this layout.")


def _standing(anchor: Anchor) -> tuple[bool, int]:
    return anchor.way == "place", anchor.of


def _distinct(options: list[Option]) -> list[Option]:
    first: dict[Any, Option] = {}
    for each in options:
        first.setdefault(each.value, each)
    return list(first.values())


def _added(parts: list[Option]) -> Option:
    return parts[0]._replace(value=sum(each.value for each in parts))


def _shape(code: str) -> str:
    return re.sub(r"\d", "9", re.sub(r"[^\W\d_]", "A", code))


def _alike(shape: str, usual: str) -> bool:
    """A counter may gain a digit, and letters and digits may trade places where both occur."""
    marks = {(re.sub("[A9]", "", each), "A" in each, "9" in each) for each in (shape, usual)}
    return len(marks) == 1 and abs(len(shape) - len(usual)) <= 2
