"""What the place of a name shows about its bearer. Each trait runs from 0 to 1."""

import re
from itertools import islice

from pipeline.reading.invoice.blocks import Role, is_address
from pipeline.reading.invoice.namings import Naming
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Sheet

Traits = dict[str, float]
PHONE = re.compile(r"\+|(?:1-)?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b")
ANSWERED = frozenset(
    {"order_number", "other_number", "terms", "payment_method", "reference", "your_reference"}
)
"""What stands under these labels is their value, though it may be a person's name."""
HEAD = 0.42
"""The share of the first page that holds the letterhead and the addresses."""


class Places:
    def __init__(self, sheet: Sheet, namings: list[Naming]) -> None:
        self.sheet = sheet
        self.named = {(each.span.line.index, each.span.phrase.start): each for each in namings}
        self.blocks = {each: self._block(each) for each in namings if not each.in_sentence}
        free = [
            each for each in self.blocks if each.role.name in ("", "seller") and sheet.depth(each.span) < HEAD
        ]
        self.leading = list(islice(filter(self._heads_letter, free), 2)) or free[:1]

    def traits(self, naming: Naming) -> Traits:
        traits = {"footer": float(self.sheet.in_footer(naming.span)), **_of_role(naming.role)}
        if naming.in_sentence:
            return traits | {"small print": float(naming.legal and traits["footer"])}
        span, depth = naming.span, self.sheet.depth(naming.span)
        below = self.blocks[naming]
        above = next(self.sheet.upward(span.phrase, ems=1.9), None)
        address = self._address_rank(naming)
        return_address = self._has_return_address(naming)
        in_window = bool(above and depth < HEAD and address is not None and self._is_sender_line(above))
        # The issuer's own block may go on "Attn: Accounts Receivable" or "c/o" its agent.
        is_issuers = naming.role.name in ("payee", "seller") or (span.line.index < 2 and _is_agent(below))
        saluted = not is_issuers and any(map(self._salutes, filter(None, (above, span, *below[:1]))))
        heads_block = in_window or naming.legal or (naming.role.name and not naming.role.rank)
        return traits | {
            "first": (1.0, 0.4)[self.leading.index(naming)] if naming in self.leading else 0.0,
            "large": self._size(naming) * (depth < HEAD),
            "address": 0.0 if address is None else 1.0 - 0.2 * address,
            "window": float(
                address is not None and depth < HEAD and not return_address and not self.sheet.narrow
            ),
            "return address": float(return_address),
            "contacts": float(any(map(self._is_contact, below))),
            "addressed": float(not return_address and (saluted or in_window)),
            "second half": float(bool(above and self._may_begin(above, naming))),
            "on a till roll": float(self.sheet.narrow and naming.legal and depth < HEAD),
            "small print": float(naming.legal and traits["footer"]),
            "in the body": float(
                depth > HEAD and not naming.role.name and address is None and not traits["footer"]
            ),
            "care of": float(span.folded.startswith("c/o ")),
            "an answer": float(address is None and self._is_answer(naming, above)),
            "inside a block": float(bool(above and not heads_block and self._continues(above, span))),
        }

    def heads_address(self, naming: Naming) -> bool:
        return naming in self.blocks and self._address_rank(naming) == 0

    def _heads_letter(self, naming: Naming) -> bool:
        """Stray marks and slogans may stand above the issuer's name, but with no address under them."""
        above = next(self.sheet.upward(naming.span.phrase, ems=1.9), None)
        if naming.span.folded.startswith("c/o "):
            return False
        if naming.legal or self._size(naming) > 0.3:
            return True
        has_details = self._address_rank(naming) is not None or any(
            map(self._is_contact, self.blocks[naming][:3])
        )
        return has_details and not (above and is_address(self.sheet, above))

    def _may_begin(self, above: Span, naming: Naming) -> bool:
        """Whether the line above, in the same type, could be the first half of a name that wraps."""
        upper = self.named.get((above.line.index, above.start))
        same_type = abs(above.size - naming.span.size) < 0.03 * above.size and not self.sheet.ocr
        return same_type and upper is not None and not upper.legal and not upper.span.after

    def _is_sender_line(self, above: Span) -> bool:
        """The line over an envelope's window, so what stands under it is the addressee."""
        naming = self.named.get((above.line.index, above.start))
        return naming is not None and self._has_return_address(naming) and not self.sheet.narrow

    def _block(self, naming: Naming) -> list[Span]:
        return list(islice(self.sheet.downward((naming.second or naming.span).phrase, ems=2.8), 6))

    def _size(self, naming: Naming) -> float:
        return min(
            max(naming.span.size / self.sheet.body_size - 1.15, 0.0) * 2, 0.7 if self.sheet.narrow else 1.0
        )

    def _address_rank(self, naming: Naming) -> int | None:
        """How many lines stand between a name and the address under it."""
        if self._has_return_address(naming):
            return 0
        return next(
            (n for n, each in enumerate(self.blocks[naming][:3]) if is_address(self.sheet, each)), None
        )

    def _has_return_address(self, naming: Naming) -> bool:
        """The address follows on the same line, as over an envelope's window or in a footer."""
        span = naming.span
        return len(span.after) > 14 and is_address(self.sheet, Span(span.line, span.end, span.phrase.end))

    def _continues(self, above: Span, span: Span) -> bool:
        """A phrase under a name or an address is a department, a slogan or a town."""
        named = (above.line.index, above.start) in self.named
        return above.size >= 0.9 * span.size and (named or is_address(self.sheet, above))

    def _is_contact(self, span: Span) -> bool:
        labelled = any(
            "other_number" in each.concepts and each.opens for each in self.sheet.labels_within(span)
        )
        filled = labelled and (len(span.line.phrases) < 4 or any(map(str.isdigit, span.text)))
        return filled or "@" in span.text or "www." in span.folded or bool(PHONE.match(span.text))

    def _is_answer(self, naming: Naming, above: Span | None) -> bool:
        """The value of some field, as "First Class" is beside "Ship Mode:"."""
        if naming.role.name or naming.legal or self._size(naming):
            return False
        left = next(self.sheet.leftward(naming.span), None)
        over = self.sheet.labels_within(above) if above else []
        return bool(left and left.phrase.text.endswith(":")) or any(
            each.closes and each.concepts & ANSWERED for each in over
        )

    def _salutes(self, span: Span) -> bool:
        labels = self.sheet.labels_within(span)
        opens = bool(labels) and labels[0].span.start == span.start
        return (
            opens
            and ("attention" in labels[0].concepts or span.folded == "address:")
            and not self.sheet.narrow
        )


def _is_agent(below: list[Span]) -> bool:
    return bool(below) and below[0].folded.startswith("c/o ")


def _of_role(role: Role) -> Traits:
    if role.rank and role.name in ("seller", "buyer"):
        return {f"{role.name} block": 1.0}
    return {role.name: 1.0} if role.name and (not role.rank or role.name == "ship_to") else {}
