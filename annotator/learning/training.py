"""The jobs that bring a project a new version: by training on its finished work, or from an uploaded file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.urls import reverse

from annotator import jobs
from annotator.core.errors import ConflictError
from annotator.corpus import finished_work
from annotator.learning import model_files, promotion, proposals, registry, splits
from annotator.models import Job, Project, TrainedModel, User
from inference.errors import InputError
from inference.limits import MAX_UPLOAD_BYTES

_NOTHING_TO_LEARN = "There is nothing to learn from yet. Submit some documents first, or import annotated ones."


class Overview(NamedTuple):
    """Where a project's learning stands. `awaiting_proposals` is None while no model is usable."""

    model_id: int | None
    pinned: bool
    fault: str
    finished_documents: int
    awaiting_proposals: int | None
    training: Job | None
    proposing: bool


def overview(project: Project) -> Overview:
    fault = proposals.model_fault(project)
    return Overview(
        project.active_model_id,
        project.model_pinned,
        fault,
        finished_work.documents(project).count(),
        None if fault else proposals.awaiting_proposals(project).count(),
        jobs.unfinished(project, train).first(),
        jobs.unfinished(project, proposals.propose_batch).exists(),
    )


@transaction.atomic
def start(*, project: Project, user: User | None) -> Job:
    project.lock()
    if under_way := jobs.unfinished(project, train).first():
        raise ConflictError("A model is being trained already.", details={"job": under_way.pk})
    if not project.annotations.finished().exists():
        raise InputError(_NOTHING_TO_LEARN)
    return jobs.start(project=project, user=user, title="Train a model", function=train)


def after_submit(*, project: Project) -> None:
    """Start training if the project asks for that and enough documents have been finished since the last time."""
    if not project.retrain_every:
        return
    fresh = project.annotations.finished()
    if last := jobs.history(project, train).first():
        fresh = fresh.filter(submitted_at__gt=last.created)
    if fresh.values("document").distinct().count() >= project.retrain_every:
        with suppress(ConflictError):  # Training is under way; the next submission will try again.
            start(project=project, user=None)


def upload(*, project: Project, user: User, file: UploadedFile) -> tuple[TrainedModel, Job]:
    """Keep a model file as a new version, and queue its evaluation."""
    from inference.learning.model import Model

    try:
        if (file.size or 0) > MAX_UPLOAD_BYTES:
            raise InputError(f"the file is larger than {MAX_UPLOAD_BYTES // 1024**2} MB")
        model = Model.from_bytes(file.read())
    except InputError as error:
        raise InputError(f"{file.name}: {error}.") from error
    with transaction.atomic():
        version = registry.add(project=project, user=user, model=model, source=TrainedModel.Source.UPLOADED)
        arguments = {"model_id": version.pk}
        return version, jobs.start(
            project=project, user=user, title=f"Score {version}", function=score_upload, arguments=arguments
        )


def train(job: Job) -> dict[str, Any]:
    from inference.learning.training import adapt

    project = job.project
    base = model_files.load(None)
    split = split_of(project)
    if not split.training:
        raise InputError(_NOTHING_TO_LEARN)
    model = adapt(base, split.training, progress=_progress(job, 0, 70))
    same = project.versions.filter(digest=model_files.digest_of(model.to_bytes()), removed=False).first()
    if same and same == project.active_model:
        return _result(same, f"There is nothing new to learn: the same documents gave {same}, which is in use.")
    evaluation = promotion.evaluate(
        project, model, split.held_out, known=split.known, with_curve=True, progress=_progress(job, 70, 100)
    )
    with transaction.atomic():
        version = same or registry.add(project=project, user=job.user, model=model, source=TrainedModel.Source.TRAINED)
        return _result(version, promotion.conclude(version, evaluation))


def score_upload(job: Job, *, model_id: int) -> dict[str, Any]:
    version = job.project.versions.get(pk=model_id)
    model = model_files.load(version)
    split = split_of(job.project)
    evaluation = promotion.evaluate(
        job.project, model, split.held_out, known=split.known, with_curve=False, progress=_progress(job, 0, 100)
    )
    return _result(version, promotion.conclude(version, evaluation))


def split_of(project: Project) -> splits.TrainTestSplit:
    seen: set[str] = set()
    foreign: set[str] = set()
    for version, model in promotion.usable({None, project.active_model}).items():
        seen.update(model.card["texts"])
        if version is None or version.source == TrainedModel.Source.UPLOADED:
            foreign.update(model.card["texts"])
    return splits.split(project, seen=seen, foreign=foreign)


def _progress(job: Job, start: int, end: int) -> Callable[[float, str], None]:
    return lambda share, message: jobs.report(
        job, done=round(start + share * (end - start)), total=100, message=message
    )


def _result(version: TrainedModel, message: str) -> dict[str, Any]:
    link = {"label": "See the models", "url": reverse("models", args=[version.project_id])}
    return {"message": message, "link": link, "model": version.pk, "took_over": version.took_over}
