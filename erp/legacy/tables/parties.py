from collections.abc import Sequence
from uuid import UUID

from aradus import locks
from aradus.imports.kinds import Batch, Outcome
from aradus.imports.tables import Row
from erp.legacy.loading import Loader, Run, Source, id_of, origin
from erp.legacy.models import LegacyRow
from identity import spelling
from identity.importing import parties


class Parties(Loader):
    """As the import of parties takes them."""

    name = "parties"
    columns = (id_of("party", "supplier", "vendor", "customer"), *parties.COLUMNS)
    at_once = 20_000

    def __init__(self, run: Run, sources: Sequence[Source]) -> None:
        super().__init__(run, sources)
        locks.hold("new parties")
        batch = Batch(
            run.actor, [Row(each.row, each.values) for each in sources], [], [], False, [], has_rows=False
        )
        self.loader = parties.Loader(batch)
        # One that was migrated earlier is a branch of a row with its tax id, and is not to be renamed.
        migrated = set(LegacyRow.objects.filter(table=self.name).values_list("record", flat=True))
        self.loader.named |= {each for each in self.loader.known.entries.values() if each.id in migrated}

    def take(self, source: Source) -> UUID:
        row, notes = Row(source.row, source.values), self.loader.batch.notes
        self.loader.name_keys[row.number] = spelling.name_key(row.values["name"])  # Two files share numbers.
        if self.loader.take(row) != Outcome.NEW:
            self.found.add(source.legacy_id)
        if notes:
            self.remarks[source.legacy_id] = " ".join(notes)
            notes.clear()
        party_id = self.loader.taken[row.number]
        self.loader.writes.audit(party_id, "legacy.imported", origin(source))
        return party_id

    def save(self) -> None:
        self.loader.save()
