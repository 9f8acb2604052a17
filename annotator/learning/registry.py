"""The model registry: adding, choosing and removing a project's versions. None of this touches an annotation."""

from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.learning import model_files, proposals
from annotator.models import ModelFile, Project, Role, TrainedModel, User
from inference.errors import InputError

if TYPE_CHECKING:
    from inference.learning.model import Model


def get(user: access.Visitor, model_id: int) -> TrainedModel:
    version = get_object_or_404(TrainedModel, pk=model_id)
    version.project = access.get_project(user, version.project_id, Role.MANAGER)
    return version


def add(*, project: Project, user: User | None, model: "Model", source: TrainedModel.Source) -> TrainedModel:
    data = model.to_bytes()
    digest = model_files.digest_of(data)
    with transaction.atomic():
        project.lock()
        if same := project.versions.filter(digest=digest, removed=False).first():
            raise ConflictError(f"This model is here already, as {same}.")
        version = project.versions.create(
            number=(project.versions.aggregate(last=Max("number"))["last"] or 0) + 1,
            source=source,
            name=model.name,
            digest=digest,
            size=len(data),
            documents=model.card["documents"] if source == TrainedModel.Source.TRAINED else None,
            created_by=user,
        )
        ModelFile.objects.create(version=version, data=data)
    return version


def use(*, project: Project, version: TrainedModel | None, pinned: bool | None = None) -> None:
    """Have `version` propose for work begun from now on. One that cannot be loaded is refused.

    No new version takes over from a `pinned` one. Unless told otherwise, a rollback pins: any choice but the newest.
    """
    if version and not version.removed:
        model_files.load(version)
    with transaction.atomic():
        project.lock()
        if version and not project.versions.filter(pk=version.pk, removed=False).exists():
            raise ConflictError(f"This project does not have {version}: it has been removed.")
        newest = project.versions.filter(removed=False).order_by("number").last()
        project.active_model, project.model_pinned = version, version != newest if pinned is None else pinned
        project.save(update_fields=["active_model", "model_pinned"])
    proposals.after_import(project=project)


def unpin(*, project: Project) -> None:
    """Let a new version take over again, if it scores no worse."""
    Project.objects.filter(pk=project.pk).update(model_pinned=False)


@transaction.atomic
def remove(*, version: TrainedModel) -> None:
    """Delete the file. The version's number and scores stay on record."""
    version.project.lock()
    if version.project.active_model_id == version.pk:
        raise ConflictError(f"The project is using {version}. Choose another model first.")
    ModelFile.objects.filter(version=version).delete()
    version.removed = True
    version.save(update_fields=["removed"])
    access_log.record(Event.DELETED, f"Model version {version.number}", project=version.project)


def download(version: TrainedModel) -> tuple[str, bytes]:
    """A file name and the file."""
    try:
        data = model_files.read(version.pk, version.digest)
    except InputError as error:
        raise InputError(f"Version {version.number} cannot be downloaded: {error}.") from error
    access_log.record(Event.DOWNLOADED, f"Model version {version.number}", project=version.project)
    return f"{slugify(version.project.name) or 'project'}-version-{version.number}.tdag-model", data
