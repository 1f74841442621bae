from aradus.policies.types import PolicyType, policy_types
from pipeline.catalog.entries import CATALOG
from pipeline.catalog.forms import NoOptions

PAGE = "admin:document_types"

policy_types.register(
    PolicyType(
        CATALOG, "Document types", NoOptions, "Which types are read, and with which fields.", page=PAGE
    )
)
