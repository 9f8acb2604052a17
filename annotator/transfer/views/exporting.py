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
from inference.errors import InputError
from inference.formats import label_studio
from inference.formats.splitting import Split
from inference.formats.writing import WRITE_FORMATS

# What an export holds depends on which of these its format is like. The page shows the counts for the chosen one.
_SHAPES = {"corpus": "json", "graphs": "dot", "pairs": "csv"}


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, format.title) for name, format in WRITE_FORMATS.items()], initial="json")
    work = forms.ChoiceField(choices=exporting.Work.choices, initial=exporting.Work.ALL)
    closure = forms.BooleanField(required=False)
    is_split = forms.BooleanField(required=False)
    split = forms.CharField(required=False, initial="80/10/10", widget=forms.TextInput({"size": 9}))

    def clean_split(self) -> str:
        try:
            return str(Split.parse(self.cleaned_data["split"])) if self.cleaned_data.get("is_split") else ""
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def choice(self) -> exporting.Choice:
        return exporting.Choice(**{name: value for name, value in self.cleaned_data.items() if name != "is_split"})


@require_http_methods(["GET", "HEAD", "POST"])
def export(request: HttpRequest, project_id: int) -> HttpResponseBase:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    form = ExportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        choice = form.choice()
        if not exporting.contents(project=project, choice=choice).documents:
            form.add_error(
                None, "That would be an empty file: no document has such work. Choose other work or another format."
            )
        elif exporting.is_large(project=project, choice=choice):
            return redirect(exporting.start(project=project, user=access.signed_in(request.user), choice=choice))
        else:
            name = exporting.name_of(project=project, choice=choice)
            return FileResponse(
                exporting.export_corpus(project=project, choice=choice), as_attachment=True, filename=name
            )
    choices = [exporting.Choice(name, work) for work in exporting.Work for name in _SHAPES.values()]
    held = iter(exporting.contents_of_each(project=project, choices=choices))
    offered = {name: format for name, format in WRITE_FORMATS.items() if project.times or name != "timeline"}
    context = {
        "project": project,
        "form": form,
        "empty": not project.documents.exists(),
        "works": [(work, [(shape, next(held)) for shape in _SHAPES]) for work in exporting.Work],
        "groups": {
            title: {name: format for name, format in offered.items() if format.lossless == lossless}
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
