from aradus.console.navigation import MenuItem, menu

menu.register(MenuItem("Parties", "domain", "admin:identity_party_changelist", "Records", 40))
