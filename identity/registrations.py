from aradus.console.home import FirstStep, first_steps
from aradus.console.navigation import MenuItem, menu
from aradus.console.search import SearchSource, search_sources
from aradus.imports.kinds import import_kinds
from identity import overview
from identity.importing import aliases, parties, products

import_kinds.register(parties.KIND, products.KIND, aliases.KIND)
search_sources.register(
    SearchSource("Parties", overview.find_parties), SearchSource("Products", overview.find_products)
)
first_steps.register(
    FirstStep("Import or add your suppliers", "admin:new_import", overview.has_suppliers, 30)
)
menu.register(
    MenuItem("Parties", "domain", "admin:identity_party_changelist", "Records", 40),
    MenuItem("Products", "inventory_2", "admin:identity_product_changelist", "Records", 41),
    MenuItem("Aliases", "spellcheck", "admin:identity_alias_changelist", "Settings", 47),
    MenuItem("Ports and carriers", "directions_boat", "admin:identity_vessel_changelist", "Settings", 48),
)
