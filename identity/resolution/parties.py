from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import prefetch_related_objects

from aradus.tenancy.members import members
from identity import aliases, index, queries, ranking, spelling
from identity.models import Contact, Kind, Party, PartyRole
from identity.resolution.order import Candidate, Resolution, Sender, Setting, exactly, in_order, similarly


class Mention(NamedTuple):
    name: str
    tax_id: str = ""

    @property
    def keys(self) -> list[str]:
        """Shared with any party that could match."""
        return [key for key in (spelling.name_key(self.name), spelling.tax_id_key(self.tax_id)) if key]


def resolve(
    mention: Mention, setting: Setting | None = None, *, exclude: Collection[UUID] = ()
) -> Resolution[Party]:
    setting = setting or Setting()
    search = _Search(mention, setting, exclude)
    found = in_order(
        setting, identifier=search.by_tax_id, alias=search.by_alias, name=search.by_name, rank=search.by_rank
    )
    if setting.sender and (sender := party_of(setting.sender)) and sender.id not in exclude:
        found = search.with_sender(found, sender)
    if found.record and found.record.is_intermediary:
        return Resolution([Candidate(found.record, "a bank, factor or platform")])
    return found


def party_of(sender: Sender) -> Party | None:
    """None for anyone who passes on other companies' documents."""
    address = sender.address.strip().lower()
    if not sender.authenticated or members().filter(user__email__iexact=address).exists():
        return None
    contacts = Contact.objects.filter(email=address).exclude(email="").select_related("party")
    match [each.party for each in contacts]:
        case [party] if not (party.is_own or party.is_intermediary):
            return None if party.roles.filter(role=PartyRole.Role.FORWARDER).exists() else party
    return None


class _Search:
    def __init__(self, mention: Mention, setting: Setting, exclude: Collection[UUID]) -> None:
        self.mention, self.setting, self.exclude = mention, setting, exclude
        self.key = spelling.name_key(mention.name)

    @cached_property
    def holders(self) -> list[Party]:
        return [each for each in queries.tax_id_holders(self.mention.tax_id) if each.id not in self.exclude]

    @cached_property
    def aliased(self) -> Party | None:
        found = aliases.in_force(Kind.PARTY, [self.key], self.setting.counterparty, self.setting.day)
        return next((each.party for each in found.values() if each.party_id not in self.exclude), None)

    @cached_property
    def namesakes(self) -> list[Party]:
        return [each for each in queries.parties().filter(name_key=self.key) if each.id not in self.exclude]

    def by_tax_id(self) -> Resolution[Party]:
        named = [each for each in self.holders if each.name_key == self.key]
        found = exactly(named or self.holders, "same tax id")
        if not self.holders or (named and named[0].is_own):
            return found
        if self.aliased in self.holders:
            return exactly([self.aliased], "same tax id")
        # Our own tax id and a platform's are printed on other companies' invoices too.
        if self._is_borrowed and not named and (self.aliased or self.namesakes):
            return Resolution()
        if self.aliased:
            return Resolution([*found.candidates, Candidate(self.aliased, "known by this name")])
        # A placeholder or a misreading, which two companies can share by chance.
        if not named and spelling.fails_check_digits(self.mention.tax_id) and self.namesakes:
            by_name = self.by_name()
            return Resolution([*by_name.candidates, *found.candidates], likely=by_name.certain)
        return found

    def by_alias(self) -> Resolution[Party]:
        return self._unless_contradicted([self.aliased] if self.aliased else [], "known by this name")

    def by_name(self) -> Resolution[Party]:
        return self._unless_contradicted(self.namesakes, "same name")

    def by_rank(self) -> Resolution[Party]:
        ids = set(index.short_list(Kind.PARTY, self.mention.name)).difference(self.exclude)
        scores = {
            each: ranking.similarity(self.mention.name, each.name)
            for each in queries.parties().filter(id__in=ids)
        }
        best = sorted(scores, key=lambda each: -scores[each])[:5]
        prefetch_related_objects(best, "identifiers")
        return similarly(
            (each, scores[each] * (ranking.AT_ODDS if self._contradicts(each) else 1)) for each in best
        )

    def with_sender(self, found: Resolution[Party], sender: Party) -> Resolution[Party]:
        sent = Candidate(sender, "sent it")
        others = [each for each in found.candidates if each.record != sender]
        if found.record == sender:
            return found
        if not found.is_guess and len(others) == len(found.candidates):
            return Resolution([*others, sent], likely=found.certain)
        if self._contradicts(sender):
            return Resolution([*others, Candidate(sender, "sent it, but has another tax id")])
        alike = not self.key or ranking.similarity(self.mention.name, sender.name) >= ranking.LIKELY
        return Resolution([sent, *others], certain=alike or not found.is_guess)

    @property
    def _is_borrowed(self) -> bool:
        return bool(self.holders) and all(each.is_own or each.is_intermediary for each in self.holders)

    def _contradicts(self, party: Party) -> bool:
        if not spelling.tax_id(self.mention.tax_id) or party in self.holders:
            return False
        return not self._is_borrowed and bool(party.tax_ids)

    def _unless_contradicted(self, parties: list[Party], evidence: str) -> Resolution[Party]:
        doubtful = [each for each in parties if self._contradicts(each)]
        candidates = [
            Candidate(each, f"{evidence}, another tax id" if each in doubtful else evidence)
            for each in parties
        ]
        return Resolution(candidates, certain=len(parties) == 1 and not doubtful)
