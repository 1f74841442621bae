from aradus.console.navigation import MenuItem, menu
from aradus.imports.kinds import import_kinds
from identity.importing import aliases, parties, products

import_kinds.register(parties.KIND, products.KIND, aliases.KIND)
menu.register(MenuItem("Parties", "domain", "admin:identity_party_changelist", "Records", 40))
