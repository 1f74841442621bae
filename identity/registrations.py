from aradus.console.navigation import MenuItem, menu
from aradus.imports.kinds import import_kinds
from identity.importing import aliases, parties, products

import_kinds.register(parties.KIND, products.KIND, aliases.KIND)
menu.register(
    MenuItem("Parties", "domain", "admin:identity_party_changelist", "Records", 40),
    MenuItem("Products", "inventory_2", "admin:identity_product_changelist", "Records", 41),
    MenuItem("Aliases", "spellcheck", "admin:identity_alias_changelist", "Records", 42),
    MenuItem("Ports and carriers", "directions_boat", "admin:identity_vessel_changelist", "Records", 43),
)
