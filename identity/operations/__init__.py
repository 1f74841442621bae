from identity.operations.accounts import add_bank_account, enter_bank_account, retire_bank_account
from identity.operations.contacts import remove_contact, save_contact
from identity.operations.merging import merge_parties
from identity.operations.parties import (
    add_party,
    create_party,
    edit_party,
    find_or_create_party,
    give_role,
    has_other_company,
)
from identity.operations.products import save_product
from identity.operations.teaching import add_alias, end_alias, enter_alias, retire_alias, settle_alias
from identity.operations.vessels import save_vessel

__all__ = [
    "add_alias",
    "add_bank_account",
    "add_party",
    "create_party",
    "edit_party",
    "end_alias",
    "enter_alias",
    "enter_bank_account",
    "find_or_create_party",
    "give_role",
    "has_other_company",
    "merge_parties",
    "remove_contact",
    "retire_alias",
    "retire_bank_account",
    "save_contact",
    "save_product",
    "save_vessel",
    "settle_alias",
]
