"""The list of a project's patients, and one patient's notes and timeline."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.timelines import downloads, patients
from annotator.timelines.serializers import ChartSerializer
from inference.formats.timeline_figure import MAX_ROWS

PAGE_SIZE = 50


class SearchForm(forms.Form):
    search = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Search patients", "aria-label": "Search patients"}),
    )


@require_safe
def listing(request: HttpRequest, project_id: int) -> HttpResponse:
    project, form = access.get_project(request.user, project_id), SearchForm(request.GET)
    form.is_valid()
    page = Paginator(patients.listed(project, **form.cleaned_data), PAGE_SIZE).get_page(request.GET.get("page"))
    access_log.listed(project, [], "Patients", is_search=bool(form.cleaned_data.get("search")))
    return render(request, "timelines/patients.html", {"project": project, "form": form, "page": page})


@require_safe
def patient(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id)
    record = patients.record_of(document=document, user=access.signed_in(request.user))
    record.log(Event.OPENED, document.project)
    context = {
        "project": document.project,
        "document": document,
        "record": record,
        "chart": ChartSerializer(downloads.chart_of_patient(record)).data,
        "extensions": list(downloads.MEDIA_TYPES) if len(record.rows) <= MAX_ROWS else ["csv"],
    }
    return render(request, "timelines/patient.html", context)


urlpatterns = [
    path("projects/<int:project_id>/patients/", listing, name="patients"),
    path("documents/<int:document_id>/patient/", patient, name="patient"),
]
