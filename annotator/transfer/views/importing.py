"""Upload or paste, look at what was found, import."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from annotator.core import access
from annotator.models import Job, Role, StoredFiles
from annotator.transfer import importing, stored_files, uploads
from annotator.transfer.forms import OptionsForm, UploadForm
from inference import limits
from inference.errors import InputError


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    form = UploadForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            upload = uploads.receive(project=project, files=request.FILES.getlist("files"), **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return _preview(request, upload)
    context = {
        "project": project,
        "form": form,
        "megabytes": limits.MAX_UPLOAD_BYTES >> 20,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "importing/start.html", context)


def _on_upload(view: Callable[[HttpRequest, StoredFiles], HttpResponse]) -> Callable[..., HttpResponse]:
    """Fetches the upload. Once it is imported or discarded, Back or a second click is told so."""

    @wraps(view)
    def with_upload(request: HttpRequest, upload_id: int) -> HttpResponse:
        upload = stored_files.get(request.user, StoredFiles.Purpose.UPLOAD, upload_id, or_emptied=True)
        if upload.files:
            return view(request, upload)
        if request.method == "POST":
            return redirect("upload", upload.pk)
        return render(request, "importing/ended.html", {"project": upload.project, "upload": upload})

    return with_upload


@require_http_methods(["GET", "HEAD", "POST"])
@_on_upload
def preview(request: HttpRequest, upload: StoredFiles) -> HttpResponse:
    if upload.job and upload.job.is_active:
        return redirect(upload.job)
    if request.method == "POST":
        chosen = OptionsForm(upload, request.POST)
        if not chosen.is_valid():
            raise InputError("Choose how the files are read from the lists.")
        return _preview(request, upload, **chosen.options())
    if upload.preview is None:
        if upload.job:
            return redirect(upload.job)
        raise InputError("Reading these files was cut short. Upload them again.")
    uploads.log_preview(upload)
    context = {
        "project": upload.project,
        "upload": upload,
        "version": uploads.version_of(upload),
        "found": upload.preview,
        "form": OptionsForm(upload),
    }
    return render(request, "importing/preview.html", context)


@require_POST
@_on_upload
def confirm(request: HttpRequest, upload: StoredFiles) -> HttpResponse:
    if upload.job and upload.job.is_active:
        return redirect(upload.job)
    if request.POST.get("version") not in (None, uploads.version_of(upload)):
        messages.error(
            request, "Nothing was imported: the files are now read with other options. This is what they give."
        )
        return redirect("upload", upload.pk)
    user = access.signed_in(request.user)
    try:
        outcome = uploads.confirm(upload=upload, user=user, skip_invalid="skip_invalid" in request.POST)
    except importing.RefusedImportError:
        messages.error(request, "Nothing was imported, because of the faults below.")
        return redirect("upload", upload.pk)
    if isinstance(outcome, Job):
        return redirect(outcome)
    messages.success(request, outcome["message"])
    return redirect("documents", upload.project_id)


@require_POST
@_on_upload
def discard(request: HttpRequest, upload: StoredFiles) -> HttpResponse:
    uploads.discard(upload=upload)
    return redirect("import", upload.project_id)


def _preview(request: HttpRequest, upload: StoredFiles, **options: Any) -> HttpResponse:
    uploads.preview(upload=upload, user=access.signed_in(request.user), **options)
    return redirect("upload", upload.pk)


urlpatterns = [
    path("projects/<int:project_id>/import/", start, name="import"),
    path("uploads/<int:upload_id>/", preview, name="upload"),
    path("uploads/<int:upload_id>/import/", confirm, name="upload-import"),
    path("uploads/<int:upload_id>/discard/", discard, name="upload-discard"),
]
