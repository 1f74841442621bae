"""Who issued a document and who is billed."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.invoice.namings import CONTACT, Naming, is_address, namings_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.values import names
from pipeline.reading.values.folding import fold, squeeze

FOOTER = 0.86
MOST_PARTIES = 60


@dataclass(slots=True, eq=False)
class Party:
    key: str
    namings: list[Naming] = field(default_factory=list)
    traits: dict[str, float] = field(default_factory=dict)
    """What the page shows about it, each from 0 to 1."""

    @property
    def fullest(self) -> Naming:
        return max(
            self.namings,
            key=lambda each: (each.legal, not each.in_sentence, each.rank == 0 and bool(each.role)),
        )


AS_VENDOR = {
    "seller": 5.0, "seller block": 1.0, "payee": 2.5, "legal form": 2.0, "trade word": 0.7, "domain": 2.5, "first": 1.6,
    "large": 1.5, "address": 1.0, "return address": 1.5, "contacts": 0.9, "footer": 1.3, "repeated": 0.6, "in code": 4.0,
    "buyer": -6.0, "buyer block": -5.0, "ship_to": -4.0, "addressed": -2.5, "bank": -4.0, "maker": -8.0, "own": -4.0,
    "inside a block": -1.2, "only in sentences": -0.8,
}  # fmt: skip
AS_BUYER = {
    "buyer": 5.0, "buyer block": 3.2, "ship_to": 1.2, "own": 5.0, "legal form": 2.0, "addressed": 1.5, "address": 1.6,
    "window": 1.0, "seller": -6.0, "seller block": -4.0, "payee": -3.0, "footer": -2.5, "return address": -2.0, "bank": -5.0,
    "maker": -8.0, "inside a block": -1.0, "only in sentences": -2.0,
}  # fmt: skip


class Parties:
    def __init__(
        self, sheet: Sheet, table: Collection[int], own_names: Collection[str], payee: str = ""
    ) -> None:
        """`payee` is the name in a payment code."""
        self.sheet = sheet
        self.own, self.payee = {names.name_key(name) for name in own_names}, names.name_key(payee)
        ends = sheet.lines[:120] + sheet.lines[120:][-80:]
        self.domains = {domain for line in ends if "." in line.text for domain in names.domains(line.folded)}
        self.squeezed = squeeze("".join(line.text for line in ends))
        namings = namings_of(sheet, table)
        self.topmost = [each for each in namings if not each.in_sentence and each.role in ("", "seller")][:2]
        self.parties = _grouped(namings)
        for party in self.parties:
            party.traits = self._traits(party)
        self.vendor, self.vendor_finding = self._choose(self.parties, AS_VENDOR, least=0.5)
        self.vendor_finding.doubt("No supplier's name was found.", when=not self.vendor)
        others = [
            each
            for each in self.parties
            if not (self.vendor and _related(each, self.vendor) and "buyer" not in each.traits)
            and each is not self.vendor
        ]
        self.buyer, self.buyer_finding = self._choose(others, AS_BUYER, least=2.5)
        self.buyer_finding.doubt(
            "Another name could be the buyer's.", when=self.buyer and self.buyer_finding.margin < 0.7
        )

    def _choose(
        self, parties: list[Party], weights: dict[str, float], least: float
    ) -> tuple[Party | None, Finding]:
        candidates = {}
        for party in parties:
            naming = party.fullest
            evidence = {
                name: weights[name] * share for name, share in party.traits.items() if name in weights
            }
            candidates[party] = Candidate(
                naming.name, naming.span, naming.label if not naming.rank else None, evidence
            )
        finding = choose(candidates.values(), least=least)
        chosen = next((party for party, each in candidates.items() if each is finding.chosen), None)
        if chosen:
            traits = chosen.traits
            finding.signals |= {name: traits.get(name, 0.0) for name in ("legal form", "domain", "repeated")}
            finding.signals["labelled"] = max(traits.get(role, 0.0) for role in ("seller", "payee", "buyer"))
        return chosen, finding

    def _traits(self, party: Party) -> dict[str, float]:
        name = party.fullest.name
        traits = {
            "legal form": float(party.fullest.legal),
            "trade word": float(not party.fullest.legal and bool(names.TRADE_WORD.search(fold(name)))),
            "domain": float(any(names.owns_domain(name, domain) for domain in self.domains)),
            "repeated": float(
                (len(party.key) > 3
                and len(party.namings) > 1)
                or (len(party.key) > 7
                and self.squeezed.count(party.key) > 1)
            ),
            "own": float(party.key in self.own),
            "in code": float(party.key == self.payee),
            "bank": float(bool(names.BANK_WORD.search(fold(name)))),
            "only in sentences": float(all(each.in_sentence for each in party.namings)),
        }
        places = [self._of_place(each) for each in party.namings[:6]]
        for place in places:
            for trait, share in place.items():
                traits[trait] = max(traits.get(trait, 0.0), share)
        traits["inside a block"] = min(place.get("inside a block", 0.0) for place in places)
        for role in ("seller", "buyer"):
            if traits.get(role):
                traits[f"{role} block"] = 0.0
        if traits.get("buyer") or traits.get("buyer block"):
            traits["ship_to"] = 0.0
        return {trait: share for trait, share in traits.items() if share}

    def _of_place(self, naming: Naming) -> dict[str, float]:
        sheet, span = self.sheet, naming.span
        traits = {"footer": float(span.middle > FOOTER * span.line.page.height and not sheet.narrow)}
        if naming.role and (
            naming.role in ("seller", "buyer") or not naming.rank or naming.role == "ship_to"
        ):
            traits[f"{naming.role} block" if naming.rank and naming.role != "ship_to" else naming.role] = 1.0
        if naming.in_sentence:
            return traits
        below = list(islice(sheet.downward(span.phrase, ems=2.6), 6))
        above = next(sheet.upward(span.phrase, ems=1.9), None)
        rest = Span(span.line, span.end, span.phrase.end) if span.after.strip(" .,") else None
        address = next((n for n, each in enumerate(below[:3]) if is_address(sheet, each)), None)
        depth = sheet.depth(span)
        return traits | {
            "first": 1.0
            if naming in self.topmost[:1] and depth < 0.5
            else 0.4 * (naming in self.topmost and depth < 0.5),
            "large": min(max(span.size / sheet.body_size - 1.1, 0.0) * 2, 1.0) * (depth < 0.35),
            "address": 0.0 if address is None else 1.0 - 0.15 * address,
            "return address": float(bool(rest and is_address(sheet, rest))),
            "contacts": float(any(self._is_contact(each) for each in below)),
            "addressed": float(any(self._salutes(each) for each in (above, span, *below[:1]) if each)),
            "window": float(address is not None and depth < 0.42),
            "inside a block": float(
                bool(
                    above
                    and not naming.legal
                    and not (naming.role and not naming.rank)
                    and self._continues(above, span)
                )
            ),
        }

    def _continues(self, above: Span, span: Span) -> bool:
        """A phrase under a name or an address is a department, a slogan or a town."""
        named = any(above.holds(each.span) for party in self.parties for each in party.namings[:3])
        return above.size >= 0.9 * span.size and (named or is_address(self.sheet, above))

    def _is_contact(self, span: Span) -> bool:
        return (
            "@" in span.text
            or "www." in span.folded
            or any(each.concepts & CONTACT and each.opens for each in self.sheet.labels_within(span))
        )

    def _salutes(self, span: Span) -> bool:
        labels = self.sheet.labels_within(span)
        return (
            bool(labels)
            and "attention" in labels[0].concepts
            and labels[0].span.start == span.start
            and not self.sheet.narrow
        )


def _grouped(namings: list[Naming]) -> list[Party]:
    by_key: dict[str, Party] = {}
    for naming in namings:
        key = names.name_key(naming.name)
        by_key.setdefault(key, Party(key)).namings.append(naming)
    parties = sorted(by_key.values(), key=lambda each: not (each.fullest.legal or each.fullest.role))[
        :MOST_PARTIES
    ]
    # A brand in the letterhead is the company that the small print names in full.
    legal = [each for each in parties if each.fullest.legal]
    kept = []
    for party in parties:
        fuller = [
            each
            for each in legal
            if len(party.key) > 3 and each.key.startswith(party.key) and _roles(each) >= _roles(party)
        ]
        if party in legal or not fuller:
            kept.append(party)
        else:
            max(fuller, key=lambda each: len(each.namings)).namings += party.namings
    return kept


def _roles(party: Party) -> set[str]:
    return {each.role for each in party.namings} & {"buyer", "ship_to"}


def _related(one: Party, other: Party) -> bool:
    return one.key.startswith(other.key) or other.key.startswith(one.key)
