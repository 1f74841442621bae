from aradus.console.navigation import MenuItem, menu
from aradus.policies.types import PolicyType, policy_types
from aradus.tenancy.actors import Right
from pipeline.catalog.entries import CATALOG
from pipeline.catalog.forms import NoOptions

PAGE = "document_types"
menu.register(MenuItem("Document types", "category", PAGE, "Settings", 20, Right.ADMINISTER))

policy_types.register(
    PolicyType(
        CATALOG, "Document types", NoOptions, "Which types are read, and with which fields.", page=PAGE
    )
)
