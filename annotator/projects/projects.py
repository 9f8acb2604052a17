"""Creating, changing and deleting projects."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from annotator import access_log
from annotator.access_log import Event
from annotator.core.errors import ConflictError
from annotator.corpus import guidelines, metadata
from annotator.learning import proposals
from annotator.models import Project, Role, User
from annotator.projects import documents
from annotator.workflow import policy
from annotator.workflow.locking import project_lock
from annotator.workflow.policy import Action
from inference.errors import InputError

# What a manager chooses about a study.
SETTINGS = [
    "name",
    "description",
    "protocol",
    "annotators_per_document",
    "double_share",
    "proposals",
    "control_share",
    "queue_order",
    "retrain_every",
    "times",
    "day_first",
    "date_column",
    "patient_column",
    "shown_metadata",
]


class ChangedMeanwhileError(ConflictError):
    """`details` has the present value of each setting that two people have changed."""

    def __init__(self, present: dict[str, Any]) -> None:
        names = ", ".join(name.replace("_", " ") for name in present)
        super().__init__(f"Nothing was saved: someone else has changed this meanwhile ({names}).", details=present)


@transaction.atomic
def create_project(*, name: str, manager: User | None = None, **settings: Any) -> Project:
    project = Project(name=name.strip(), **{"guidelines": guidelines.default(), **settings})
    _check(project)
    project.save()
    if manager:
        project.memberships.create(user=manager, role=Role.MANAGER)
        access_log.record(Event.ROLE_CHANGED, f"Made the project, with {manager} as manager", project=project)
    return project


def update_project(
    *, project_id: int, by: User | None = None, seen: Mapping[str, str] | None = None, **settings: Any
) -> Project:
    """Change settings or guidelines. No annotation changes with them.

    `seen` has the `fingerprint` of each value as its editor last saw it. What they left alone is then not written,
    and what someone else has changed meanwhile is not overwritten.
    """
    project = Project.objects.get(pk=project_id)
    with project_lock(project):
        project.refresh_from_db(fields=["guidelines"])
        stored = {name: fingerprint(getattr(project, name)) for name in settings}
        before = stored | dict(seen or {})
        changed = {name for name, value in settings.items() if fingerprint(value) not in (stored[name], before[name])}
        if clashing := sorted(name for name in changed if before[name] != stored[name]):
            raise ChangedMeanwhileError({name: getattr(project, name) for name in clashing})
        policy.require(by, Action.CHANGE_SETTINGS, project, changed=changed)
        for name in changed:
            setattr(project, name, settings[name])
        _check(project)
        project.save(update_fields=changed)
    if changed.intersection(metadata.READ_BY):
        metadata.refresh(project=project)
    if changed.intersection(["queue_order", *metadata.READ_BY]):
        proposals.after_import(project=project)
    return project


def fingerprint(value: Any) -> str:
    """A browser sends text back with other line ends, and a form trims it; neither is a change."""
    plain = value.replace("\r\n", "\n").strip() if isinstance(value, str) else value
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()[:16]


def delete_project(*, project: Project) -> None:
    # In small steps, so that people in other projects never wait long for the database.
    while batch := list(project.documents.values_list("pk", flat=True)[:500]):
        documents.delete_documents(project=project, ids=batch)
    with transaction.atomic():
        access_log.record(Event.DELETED, "The project", project=project)
        project.delete()


def _check(project: Project) -> None:
    try:
        project.full_clean()
    except ValidationError as error:
        faults = (f"{field}: {' '.join(messages)}" for field, messages in error.message_dict.items())
        raise InputError(f"The project's {'; '.join(faults)}") from None
