from typing import Any


class StartupError(Exception):
    """Aradus cannot start. The message tells the operator what to change."""


class StorageDown(Exception):
    """Files cannot be read or written just now. No file is at fault, so the same work can be done later."""


class Refused(Exception):
    """An operation declined and wrote nothing. The message is a sentence for the person who asked."""

    status = 400

    def __init__(self, message: str, *, code: str, fields: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.fields = fields or {}
        self.details: dict[str, Any] = {}
        """Further members of the API's answer."""


class Forbidden(Refused):
    status = 403


class Conflict(Refused):
    status = 409


class TooLarge(Refused):
    status = 413


def invalid(field: str, sentence: str) -> Refused:
    return Refused(sentence, code="invalid", fields={field: sentence})
