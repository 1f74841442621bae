"""One party, gathered from all the places that name it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pipeline.reading.invoice.namings import Naming
from pipeline.reading.values import names

MOST_PARTIES = 60


@dataclass(slots=True, eq=False)
class Party:
    key: str
    namings: list[Naming]
    """The fullest first."""
    aliases: list[Naming] = field(default_factory=list)
    """Where another form of the name stands."""
    traits: dict[str, float] = field(default_factory=dict)

    @property
    def fullest(self) -> Naming:
        return self.namings[0]

    @property
    def places(self) -> list[Naming]:
        return self.namings[:5] + self.aliases[:3]

    @property
    def roles(self) -> set[str]:
        return {each.role.name for each in self.namings}

    def is_like(self, vendor: "Party") -> bool:
        """A sister company may be the buyer, but only when a label says so."""
        related = self.key.startswith(vendor.key) or vendor.key.startswith(self.key)
        return self is vendor or (related and "buyer" not in self.traits)


def grouped(namings: list[Naming], heads_address: Callable[[Naming], bool]) -> list[Party]:
    by_key: dict[str, Party] = {}
    for naming in sorted(namings, key=_plainness):
        key = names.name_key(naming.name)
        by_key.setdefault(key, Party(key, [])).namings.append(naming)
    parties = list(by_key.values())[:MOST_PARTIES]
    kept = []
    for party in parties:
        kin = [each for each in parties if each is not party and each.key[:4] == party.key[:4]]
        if hosts := [each for each in kin if _stands_for(party, each, heads_address)]:
            max(hosts, key=lambda each: (each.fullest.legal, len(each.namings))).aliases += party.namings
        else:
            kept.append(party)
    return sorted(kept, key=lambda each: each.fullest.span.line.index)


def _plainness(naming: Naming) -> tuple[bool, bool, bool]:
    return not naming.legal, naming.in_sentence, naming.role.name not in ("seller", "buyer")


def _stands_for(party: Party, host: Party, heads_address: Callable[[Naming], bool]) -> bool:
    """A brand stands for the company that is named in full elsewhere, and so does its "Billing" office."""
    short, long = sorted((party, host), key=lambda each: len(each.key))
    if (
        not long.key.startswith(short.key)
        or party.fullest.legal
        or (party.roles & {"buyer", "ship_to"}) - host.roles
    ):
        return False
    is_brand = " " not in short.fullest.name and "seller" not in short.roles and not short.fullest.legal
    paid_to = "payee" in long.roles
    addressed = any(map(heads_address, long.namings)) and not any(map(heads_address, short.namings))
    is_fuller = paid_to or addressed or len(long.namings) > len(short.namings)
    named_in_full = long.fullest.legal or (is_brand and is_fuller)
    return named_in_full if party is short else paid_to and not named_in_full
