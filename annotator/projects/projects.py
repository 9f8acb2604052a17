"""Creating, changing and deleting projects."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from annotator.core.errors import ConflictError
from annotator.corpus import metadata
from annotator.learning import proposals
from annotator.models import Kind, Project, Role, User
from annotator.projects import documents, guidelines
from annotator.workflow import automatic_adjudication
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


@transaction.atomic
def create_project(*, name: str, manager: User | None = None, **settings: Any) -> Project:
    project = Project(name=name.strip(), **{"guidelines": guidelines.default(), **settings})
    _check(project)
    project.save()
    if manager:
        project.memberships.create(user=manager, role=Role.MANAGER)
    return project


def update_project(*, project_id: int, **settings: Any) -> Project:
    project = Project.objects.get(pk=project_id)
    changed = {name for name, value in settings.items() if getattr(project, name) != value}
    if "protocol" in changed and (unfinished := project.annotations.filter(kind=Kind.WORK).unfinished().count()):
        raise ConflictError(
            f"The protocol cannot change while work is unfinished ({unfinished:,} now). Wait, or take that work back."
        )
    for name in changed:
        setattr(project, name, settings[name])
    _check(project)
    project.save(update_fields=changed)
    if changed & {"annotators_per_document", "double_share"}:
        automatic_adjudication.settle_project(project=project)
    if changed.intersection(metadata.COPIED_BY):
        metadata.refresh(project=project)
    if changed.intersection(["queue_order", *metadata.COPIED_BY]):
        proposals.after_import(project=project)
    return project


def delete_project(*, project: Project) -> None:
    # In small steps, so that people in other projects never wait long for the database.
    while batch := list(project.documents.values_list("pk", flat=True)[:500]):
        documents.delete_documents(project=project, ids=batch)
    project.delete()


def _check(project: Project) -> None:
    try:
        project.full_clean()
    except ValidationError as error:
        faults = (f"{field}: {' '.join(messages)}" for field, messages in error.message_dict.items())
        raise InputError(f"The project's {'; '.join(faults)}") from None
