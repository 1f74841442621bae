from identity.operations.accounts import add_bank_account, retire_bank_account
from identity.operations.parties import create_party, find_or_create_party, give_role, mark_own

__all__ = [
    "add_bank_account",
    "create_party",
    "find_or_create_party",
    "give_role",
    "mark_own",
    "retire_bank_account",
]
