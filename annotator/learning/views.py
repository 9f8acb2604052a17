"""The models page, and what its buttons do."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotator.chat import choices, scoring
from annotator.core import access
from annotator.learning import learning_curve, model_files, proposals, registry, training
from annotator.models import Project, Role, TrainedModel
from inference.errors import InputError


@require_safe
def models_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    latest = project.versions.exclude(curve=[]).first()
    context = {
        "project": project,
        "overview": training.overview(project),
        "page": Paginator(project.versions.defer("curve"), 25).get_page(request.GET.get("page")),
        "latest": latest,
        "chat_choice": choices.of(project),
        "comparison": scoring.latest(project),
        "chart": learning_curve.draw(latest.curve) if latest else None,
    }
    return render(request, "learning/models.html", context)


@require_POST
def train(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    with _refusal_as_message(request):
        return redirect(training.start(project=project, user=access.signed_in(request.user)))
    return redirect("models", project.pk)


@require_POST
def upload(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    with _refusal_as_message(request):
        if not (file := request.FILES.get("file")):
            raise InputError("Choose a model file first.")
        _, job = training.upload(project=project, user=access.signed_in(request.user), file=file)
        return redirect(job)
    return redirect("models", project.pk)


@require_POST
def propose_all(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    with _refusal_as_message(request):
        if proposals.propose_all(project=project, user=access.signed_in(request.user)):
            return redirect("jobs", project.pk)
        messages.info(request, "Every document has a proposal already, or is waiting for one.")
    return redirect("models", project.pk)


@require_POST
def use_default(request: HttpRequest, project_id: int) -> HttpResponse:
    return _use(request, access.get_project(request.user, project_id, Role.MANAGER), None)


@require_POST
def use_version(request: HttpRequest, model_id: int) -> HttpResponse:
    version = registry.get(request.user, model_id)
    return _use(request, version.project, version)


@require_POST
def unpin(request: HttpRequest, project_id: int) -> HttpResponse:
    registry.unpin(project=access.get_project(request.user, project_id, Role.MANAGER))
    messages.success(request, "The next version takes over if it scores no worse.")
    return redirect("models", project_id)


@require_safe
def download(request: HttpRequest, model_id: int) -> FileResponse:
    name, data = registry.download(registry.get(request.user, model_id))
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=name)


@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: HttpRequest, model_id: int) -> HttpResponse:
    version = registry.get(request.user, model_id)
    if request.method != "POST":
        return render(request, "learning/remove.html", {"project": version.project, "version": version})
    with _refusal_as_message(request):
        registry.remove(version=version)
        messages.success(request, f"Version {version.number} is removed.")
    return redirect("models", version.project_id)


def _use(request: HttpRequest, project: Project, version: TrainedModel | None) -> HttpResponse:
    with _refusal_as_message(request):
        registry.use(project=project, version=version)
        messages.success(request, f"New work now begins from {model_files.label(version)}.")
    return redirect("models", project.pk)


@contextmanager
def _refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


urlpatterns = [
    path("projects/<int:project_id>/models/", models_page, name="models"),
    path("projects/<int:project_id>/models/train/", train, name="model-train"),
    path("projects/<int:project_id>/models/upload/", upload, name="model-upload"),
    path("projects/<int:project_id>/models/propose/", propose_all, name="model-propose"),
    path("projects/<int:project_id>/models/use-default/", use_default, name="model-use-default"),
    path("projects/<int:project_id>/models/unpin/", unpin, name="model-unpin"),
    path("models/<int:model_id>/use/", use_version, name="model-use"),
    path("models/<int:model_id>/download/", download, name="model-download"),
    path("models/<int:model_id>/remove/", remove, name="model-remove"),
]
