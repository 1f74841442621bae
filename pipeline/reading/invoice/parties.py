"""Who issued a document and who is billed."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.invoice.namings import Naming, namings_of
from pipeline.reading.invoice.traits import Places, Traits
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.values import names
from pipeline.reading.values.folding import fold, squeeze

MOST_PARTIES = 60


@dataclass(slots=True, eq=False)
class Party:
    key: str
    namings: list[Naming] = field(default_factory=list)
    aliases: list[Naming] = field(default_factory=list)
    """Where a shorter form of the name stands."""
    traits: Traits = field(default_factory=dict)

    @property
    def fullest(self) -> Naming:
        return max(
            self.namings,
            key=lambda each: (each.legal, not each.in_sentence, each.role in ("seller", "buyer")),
        )


POINTS = {
    # trait: (for the issuer, for the buyer)
    "seller": (5.0, -6.0),
    "seller block": (1.0, -4.0),
    "payee": (2.5, -3.0),
    "in code": (4.0, -4.0),
    "buyer": (-6.0, 5.0),
    "buyer block": (-5.0, 3.0),
    "ship_to": (-4.0, 1.2),
    "own": (-4.0, 5.0),
    "bank": (-4.0, -5.0),
    "maker": (-8.0, -8.0),
    "legal form": (2.0, 2.6),
    "trade word": (0.7, 0.3),
    "domain": (2.5, 0.0),
    "first": (1.6, 0.0),
    "large": (1.5, -0.5),
    "address": (1.0, 1.2),
    "window": (0.0, 1.4),
    "return address": (1.5, -2.0),
    "contacts": (1.0, 0.0),
    "footer": (1.3, -2.5),
    "small print": (0.9, 0.0),
    "on a till roll": (1.5, -2.0),
    "repeated": (0.7, 0.0),
    "addressed": (-2.5, 1.5),
    "inside a block": (-1.2, -1.0),
    "only in sentences": (-0.8, -2.0),
    "in the body": (-1.0, -1.5),
}
AS_VENDOR, AS_BUYER = ({trait: points[side] for trait, points in POINTS.items()} for side in (0, 1))
OUTRANKS = (
    ("seller", "seller block"),
    ("buyer", "buyer block"),
    ("buyer", "ship_to"),
    ("buyer block", "ship_to"),
    ("seller", "bank"),
    ("domain", "bank"),
)
"""The first trait of a pair cancels the second."""
ANCHORS = ("seller", "payee", "in code", "domain", "return address", "footer")
"""What a letterhead or its small print has, and a buyer's address has not."""


class Parties:
    def __init__(self, sheet: Sheet, table: Collection[int], own: Collection[str], payee: str = "") -> None:
        """`own` are the receiving organization's names, and `payee` is the name in a payment code."""
        self.own, self.payee = {names.name_key(name) for name in own}, names.name_key(payee)
        self.domains = {
            each for line in sheet.ends if "." in line.text for each in names.domains(line.folded)
        }
        self.squeezed = squeeze("".join(line.text for line in sheet.ends))
        namings = namings_of(sheet, table)
        self.places = Places(sheet, namings)
        parties = _grouped(namings)
        for party in parties:
            party.traits = self._traits(party)
        self.vendor, self.vendor_finding = _choose(parties, AS_VENDOR, least=0.5)
        others = [each for each in parties if not (self.vendor and _is_same(each, self.vendor))]
        self.buyer, self.buyer_finding = _choose(others, AS_BUYER, least=2.4)
        self._doubt_vendor(sheet)
        unsure = self.vendor_finding.margin < 1 if not self.buyer else self.buyer_finding.margin < 0.6
        self.buyer_finding.doubt(
            "It is not clear which name is the buyer's.", when=unsure and not sheet.narrow
        )

    def _doubt_vendor(self, sheet: Sheet) -> None:
        finding = self.vendor_finding
        if not self.vendor:
            finding.doubt("No supplier's name was found.")
            return
        traits, anchored = self.vendor.traits, finding.signals["anchored"]
        # With no buyer in sight, the one name on the page may be the buyer's, under a logo that is a picture.
        alone = not (self.buyer or sheet.narrow or any(label.closes for label in sheet.labelled("buyer")))
        finding.signals["no other party"] = float(alone)
        goes_on = finding.signals["runs on"] and finding.span and not re.search(r"\d", finding.span.after)
        finding.doubt(
            "The words after it may be part of the name.", when=goes_on and "repeated" not in traits
        )
        finding.doubt(
            "This is the only name found, and it may be the buyer's.",
            when=alone and not anchored and not {"contacts", "large"} & traits.keys(),
        )
        finding.doubt(
            "This is one of your own entities, but may be the buyer.", when="own" in traits and not anchored
        )

    def _traits(self, party: Party) -> Traits:
        name, legal = party.fullest.name, party.fullest.legal
        mentions = len(party.namings) + len(party.aliases)
        places = [self.places.traits(each) for each in (*party.namings[:5], *party.aliases[:3])]
        traits = {trait: max(each.get(trait, 0.0) for each in places) for place in places for trait in place}
        traits |= {
            trait: min(each.get(trait, 0.0) for each in places) for trait in ("inside a block", "in the body")
        }
        traits |= {
            "legal form": float(legal),
            "trade word": float(not legal and bool(names.TRADE_WORD.search(fold(name)))),
            "domain": float(any(names.owns_domain(name, domain) for domain in self.domains)),
            "repeated": float(mentions > 1 or (len(party.key) > 7 and self.squeezed.count(party.key) > 1)),
            "own": float(party.key in self.own),
            "in code": float(party.key == self.payee),
            "bank": max(traits.get("bank", 0.0), float(bool(names.BANK_WORD.search(fold(name))))),
            "only in sentences": float(all(each.in_sentence for each in party.namings)),
        }
        for stronger, weaker in OUTRANKS:
            if traits.get(stronger):
                traits[weaker] = 0.0
        return {trait: share for trait, share in traits.items() if share}


def _choose(parties: list[Party], points: Traits, least: float) -> tuple[Party | None, Finding]:
    candidates = {}
    for party in parties:
        naming = party.fullest
        evidence = {name: points[name] * share for name, share in party.traits.items()}
        candidates[party] = Candidate(
            naming.name, naming.span, None if naming.rank else naming.label, evidence
        )
    finding = choose(candidates.values(), least=least)
    chosen = next((party for party, each in candidates.items() if each is finding.chosen), None)
    if chosen:
        traits = defaultdict(float, chosen.traits)
        finding.signals |= {
            "legal form": traits["legal form"],
            "repeated": traits["repeated"],
            "anchored": min(sum(traits[name] for name in ANCHORS), 2.0) / 2,
            "letterhead": traits["first"] * max(traits["address"], traits["contacts"]),
            "runs on": float(
                not traits["legal form"]
                and not traits["return address"]
                and len(chosen.fullest.span.after.strip(" .,")) > 3
            ),
            "labelled": max(traits["seller"], traits["buyer"]),
        }
    return chosen, finding


def _grouped(namings: list[Naming]) -> list[Party]:
    by_key: dict[str, Party] = {}
    for naming in namings:
        key = names.name_key(naming.name)
        by_key.setdefault(key, Party(key)).namings.append(naming)
    parties = sorted(by_key.values(), key=lambda each: not (each.fullest.legal or each.fullest.role))
    del parties[MOST_PARTIES:]
    kept = []
    for party in parties:
        if hosts := [each for each in parties if _stands_for(party, each)]:
            max(hosts, key=lambda each: (each.fullest.legal, len(each.namings))).aliases += party.namings
        else:
            kept.append(party)
    return kept


def _stands_for(party: Party, host: Party) -> bool:
    """A brand stands for the company that is named in full elsewhere, and so does its "Billing" office."""
    short, long = (party, host) if len(party.key) < len(host.key) else (host, party)
    if party is host or len(short.key) < 4 or not long.key.startswith(short.key) or party.fullest.legal:
        return False
    if not _roles(host) >= _roles(party):
        return False
    is_brand = " " not in short.fullest.name and short.fullest.role != "seller"
    paid_to = any(each.role == "payee" for each in long.namings)
    named_in_full = long.fullest.legal or (
        is_brand and not short.fullest.legal and (paid_to or len(long.namings) > len(short.namings))
    )
    return named_in_full if party is short else paid_to and not named_in_full


def _roles(party: Party) -> set[str]:
    return {each.role for each in party.namings} & {"buyer", "ship_to"}


def _is_same(party: Party, vendor: Party) -> bool:
    """A sister company may be the buyer, but only when a label says so."""
    related = party.key.startswith(vendor.key) or vendor.key.startswith(party.key)
    return party is vendor or (related and "buyer" not in party.traits)
