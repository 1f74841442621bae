from aradus.console.navigation import MenuItem, menu
from aradus.tenancy.actors import Right

menu.register(
    MenuItem("Import", "upload_file", "admin:new_import", "Settings", 70, Right.REVIEW),
    MenuItem("Policies", "rule", "policies", "Settings", 10, Right.ADMINISTER),
    MenuItem("Members", "group", "admin:aradus_membership_changelist", "Settings", 80, Right.ADMINISTER),
    MenuItem(
        "Background jobs", "manufacturing", "admin:aradus_dispatch_changelist", "Settings", 90, Right.REVIEW
    ),
)
