"""The access log's page, for a project or for the whole site."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotator.access_log import reading
from annotator.models import AccessEntry

PAGE_SIZE = 50


class FilterForm(forms.Form):
    user = forms.CharField(label="Person", required=False)
    event = forms.ChoiceField(required=False, choices=[("", "Any"), *AccessEntry.Event.choices])
    project = forms.CharField(required=False)
    document = forms.CharField(label="Document id", required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))


@require_safe
def show(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    project = reading.project_to_read(request.user, project_id)
    form = FilterForm(request.GET, label_suffix="")
    if project:
        del form.fields["project"]
    # Leaving a faulty filter out would show more than was asked for, as if it were the answer.
    entries = reading.find(project, **form.cleaned_data) if form.is_valid() else AccessEntry.objects.none()
    wanted = {name: value for name, value in form.cleaned_data.items() if value}
    route, arguments = ("api:access-log-file", [project.pk]) if project else ("api:site-access-log-file", [])
    context = {
        "frame": "project_base.html" if project else "base.html",
        "project": project,
        "form": form,
        "wanted": wanted,
        "page": Paginator(entries.order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page")),
        "download": reverse(route, args=arguments, query=wanted),
    }
    return render(request, "access_log/list.html", context)


urlpatterns = [
    path("access-log/", show, name="site-access-log"),
    path("projects/<int:project_id>/access-log/", show, name="access-log"),
]
