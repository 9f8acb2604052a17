"""Choose a format and which work to take, and download it."""

from django import forms
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from annotator.core import access
from annotator.models import Role, StoredFiles
from annotator.transfer import exporting, stored_files
from inference.formats import label_studio
from inference.formats.writing import WRITE_FORMATS


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, format.title) for name, format in WRITE_FORMATS.items()])
    work = forms.ChoiceField(choices=exporting.Work.choices)
    closure = forms.BooleanField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def export(request: HttpRequest, project_id: int) -> HttpResponseBase:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    form = ExportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        choice = exporting.Choice(**form.cleaned_data)
        if exporting.is_large(project=project, choice=choice):
            return redirect(exporting.start(project=project, user=access.signed_in(request.user), choice=choice))
        name = exporting.name_of(project=project, choice=choice)
        return FileResponse(exporting.export_corpus(project=project, choice=choice), as_attachment=True, filename=name)
    held = exporting.contents_of_each(project=project, choices=[exporting.Choice(work=work) for work in exporting.Work])
    context = {
        "project": project,
        "form": form,
        "empty": not project.documents.exists(),
        "works": list(zip(exporting.Work, held, strict=True)),
        "groups": {
            title: {name: format for name, format in WRITE_FORMATS.items() if format.lossless == lossless}
            for title, lossless in (("Whole corpus; can be imported again", True), ("Annotated documents only", False))
        },
        "configuration": label_studio.CONFIGURATION,
    }
    return render(request, "exporting/export.html", context)


@require_safe
def download(request: HttpRequest, download_id: int) -> HttpResponseBase:
    return stored_files.as_response(stored_files.get(request.user, StoredFiles.Purpose.DOWNLOAD, download_id))


urlpatterns = [
    path("projects/<int:project_id>/export/", export, name="export"),
    path("downloads/<int:download_id>/", download, name="download"),
]
