"""Refusals that depend on what others have done in the meantime."""

from typing import Any

from inference.errors import InputError


class ConflictError(InputError):
    """The request rests on a state that no longer holds. `details` can carry the present one."""

    def __init__(self, message: str, *, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}
