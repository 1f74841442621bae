"""Which party a printed name and tax id stand for. Resolving never creates anything."""

from typing import NamedTuple
from uuid import UUID

from identity import queries, spelling
from identity.models import Identifier, Party


class Mention(NamedTuple):
    name: str
    tax_id: str = ""

    @property
    def keys(self) -> list[str]:
        """Shared with any party that could match."""
        return [key for key in (spelling.name_key(self.name), spelling.tax_id_key(self.tax_id)) if key]


class Candidate(NamedTuple):
    party: Party
    evidence: str


class Resolution(NamedTuple):
    candidates: list[Candidate]
    certain: bool = False

    @property
    def party(self) -> Party | None:
        return self.candidates[0].party if self.certain else None


def resolve(mention: Mention, *, exclude: UUID | None = None) -> Resolution:
    name_key = spelling.name_key(mention.name)
    parties = queries.parties().exclude(id=exclude)
    if mention.tax_id:
        identifiers = Identifier.objects.filter(
            kind=Identifier.Kind.TAX_ID, key=spelling.tax_id_key(mention.tax_id)
        )
        ids = [each.party_id for each in identifiers if spelling.same_tax_id(each.value, mention.tax_id)]
        if holders := list(parties.filter(id__in=ids)):
            branches = [each for each in holders if each.name_key == name_key] or holders
            return Resolution([Candidate(each, "same tax id") for each in branches], len(branches) == 1)
    namesakes = list(parties.filter(name_key=name_key)) if name_key else []
    contradicted = [each for each in namesakes if mention.tax_id and each.tax_ids]
    candidates = [
        Candidate(each, "same name, another tax id" if each in contradicted else "same name")
        for each in namesakes
    ]
    return Resolution(candidates, len(namesakes) == 1 and not contradicted)
