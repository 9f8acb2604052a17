"""Upload or paste, look at what was found, import."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from annotator.core import access
from annotator.models import Job, Role, StoredFiles
from annotator.transfer import importing, stored_files, uploads
from inference import limits
from inference.errors import InputError
from inference.formats.recognition import READ_FORMATS

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian, no BOM",
    "windows-1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
_AUTOMATIC = [("", "Automatic")]


class PasteForm(forms.Form):
    text = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="If you have cut it into segments already, put ##### at each boundary.",
    )
    identifier = forms.CharField(label="Id (optional)", required=False, max_length=limits.MAX_ID_CHARACTERS)


class OptionsForm(forms.Form):
    text_column = forms.CharField(required=False, strip=False)
    id_column = forms.CharField(required=False, strip=False)
    format = forms.ChoiceField(choices=_AUTOMATIC + [(name, name) for name in READ_FORMATS], required=False)
    encoding = forms.ChoiceField(choices=_AUTOMATIC + list(_ENCODINGS.items()), required=False)

    def offer_columns(self, preview: dict[str, Any]) -> None:
        """Offer the columns that the files have. Where they have none, there is nothing to choose."""
        columns = dict.fromkeys(column for file in preview["files"] for column in file["columns"])
        for name in ("text_column", "id_column"):
            choices = _AUTOMATIC + [(column, column[:60]) for column in columns]
            self.fields[name].widget = forms.Select(choices=choices)
            if not columns:
                del self.fields[name]


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    form = PasteForm(request.POST if request.method == "POST" else None, label_suffix="")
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


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = stored_files.get(request.user, StoredFiles.Purpose.UPLOAD, upload_id)
    if request.method == "POST":
        chosen = OptionsForm(request.POST)
        if not chosen.is_valid():
            raise InputError("Choose a format and an encoding from the lists.")
        return _preview(request, upload, **chosen.cleaned_data)
    form = OptionsForm(initial=upload.options, label_suffix="")
    if upload.job and (upload.job.is_active or upload.preview is None):
        return redirect(upload.job)
    if upload.preview is None:
        raise InputError("Reading these files was cut short. Upload them again.")
    form.offer_columns(upload.preview)
    context = {"project": upload.project, "upload": upload, "found": upload.preview, "form": form}
    return render(request, "importing/preview.html", context)


@require_POST
def confirm(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = stored_files.get(request.user, StoredFiles.Purpose.UPLOAD, upload_id)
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
def discard(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = stored_files.get(request.user, StoredFiles.Purpose.UPLOAD, upload_id)
    uploads.discard(upload=upload)
    return redirect("import", upload.project_id)


def _preview(request: HttpRequest, upload: StoredFiles, **options: str) -> HttpResponse:
    uploads.preview(upload=upload, user=access.signed_in(request.user), **options)
    return redirect("upload", upload.pk)


urlpatterns = [
    path("projects/<int:project_id>/import/", start, name="import"),
    path("uploads/<int:upload_id>/", preview, name="upload"),
    path("uploads/<int:upload_id>/import/", confirm, name="upload-import"),
    path("uploads/<int:upload_id>/discard/", discard, name="upload-discard"),
]
