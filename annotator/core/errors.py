"""Refusals that depend on what others have done in the meantime."""

from typing import Any

from annotator.models import Annotation, Document, Project
from inference.errors import InputError

# A manager can delete these while a request is at work on them. It then ends as if it had come a moment later.
JUST_DELETED = (Project.DoesNotExist, Document.DoesNotExist, Annotation.DoesNotExist)


class ConflictError(InputError):
    """The request rests on a state that no longer holds. `details` can carry the present one."""

    def __init__(self, message: str, *, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}
