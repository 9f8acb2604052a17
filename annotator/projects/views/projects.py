"""The list of projects, and one project's overview, guidelines and settings."""

from django import forms
from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.core import access, markdown
from annotator.corpus import finished_work, guidelines, progress, statistics
from annotator.learning import proposals
from annotator.models import Document, Project, Role
from annotator.projects import dashboard, documents, projects
from annotator.projects.forms import SeenSettingsForm
from annotator.projects.metadata_fields import MetadataFields
from annotator.scoring import practice_scores
from annotator.workflow import adjudication, assignment, held_up, practice
from inference.errors import InputError

# What the overview shows of unfinished work.
LISTED = ["status", "kind", "reopened", "document__external_id"]


class NewProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "description", "times"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class SettingsForm(MetadataFields, SeenSettingsForm):
    class Meta(NewProjectForm.Meta):
        fields = projects.SETTINGS


class GuidelinesForm(SeenSettingsForm):
    class Meta:
        model = Project
        fields = ["guidelines"]
        widgets = {"guidelines": forms.Textarea({"rows": 24})}

    def added_for_times(self) -> str:
        return guidelines.added_for_times(self.instance)


def home(request: HttpRequest) -> HttpResponse:
    sizes = Document.objects.filter(project=OuterRef("pk")).values("project").annotate(size=Count("pk"))
    context = {
        "projects": access.projects_of(request.user).annotate(size=Subquery(sizes.values("size"))),
        "can_create": access.can_create_projects(request.user),
    }
    return render(request, "projects/list.html", context)


def new_project(request: HttpRequest) -> HttpResponse:
    user = access.require_project_creator(request.user)
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        project = projects.create_project(manager=user, **form.cleaned_data)
        return redirect("project", project.pk)
    return render(request, "projects/new.html", {"form": form})


def overview(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = access.get_project(request.user, project_id), access.signed_in(request.user)
    unfinished = assignment.unfinished(project=project, user=user)
    context = {
        "project": project,
        "has_documents": project.documents.exists(),
        "unfinished": unfinished.select_related("document").only(*LISTED)[:10],
        "has_work": assignment.has_next(project=project, user=user),
        "effort": dashboard.effort(project=project, user=user),
    }
    role = access.role_in(user, project)
    if role == Role.ANNOTATOR:
        context["trainee"] = trainee = practice_scores.trainee(project=project, user=user)
        begun = practice.unfinished(project=project, user=user)
        optional = practice.remaining(project=project, user=user).exclude(pk__in=begun.values("document"))
        context["optional"] = [] if trainee.due else optional.only("external_id")[:10]
    else:
        states = progress.count_states(project)
        context["states"] = [(state.value, state.label, count) for state, count in states.items()]
        context["to_adjudicate"] = adjudication.has_next(project=project, user=user)
    if role == Role.MANAGER:
        context |= {
            "is_manager": True,
            "held_up": held_up.count(project),
            "has_finished": finished_work.documents(project).exists(),
            "model_fault": proposals.model_fault(project),
            "lacks_date_column": _lacks_date_column(project),
        }
    return render(request, "projects/overview.html", context)


def _lacks_date_column(project: Project) -> bool:
    """Said only until work begins, since the metadata may well hold no date."""
    if not project.times or not project.meta_columns or project.date_column:
        return False
    return not project.documents.filter(annotations__isnull=False).exists()


@require_POST
def describe(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    return redirect(statistics.start(project=project, user=access.signed_in(request.user)))


def show_guidelines(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id)
    context = {
        "project": project,
        "guidelines": markdown.render(guidelines.shown(project)),
        "is_manager": access.has_role(request.user, project, Role.MANAGER),
    }
    return render(request, "projects/guidelines.html", context)


def edit_guidelines(request: HttpRequest, project_id: int) -> HttpResponse:
    return _edit(request, project_id, GuidelinesForm, "projects/edit_guidelines.html", then="guidelines")


def edit_settings(request: HttpRequest, project_id: int) -> HttpResponse:
    return _edit(request, project_id, SettingsForm, "projects/settings.html", then="project-settings")


def delete(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    if request.POST.get("name", "").strip() == project.name:
        projects.delete_project(project=project)
        messages.success(request, f"{project.name} is deleted.")
        return redirect("home")
    context = {"project": project, "losses": documents.losses(project=project), "mistyped": request.method == "POST"}
    return render(request, "projects/delete.html", context)


def _edit(
    request: HttpRequest, project_id: int, form_class: type[SeenSettingsForm], template: str, then: str
) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    # A form writes into its instance, valid or not, and the page's header must show the stored name.
    form = form_class(request.POST or None, instance=Project.objects.get(pk=project_id))
    if form.is_valid():
        try:
            projects.update_project(project_id=project_id, by=access.signed_in(request.user), **form.cleaned_data)
        except projects.ChangedMeanwhileError as error:
            form.show_clash(error)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Saved.")
            return redirect(then, project_id)
    return render(request, template, {"project": project, "form": form})


urlpatterns = [
    path("", home, name="home"),
    path("projects/new/", new_project, name="new-project"),
    path("projects/<int:project_id>/", overview, name="project"),
    path("projects/<int:project_id>/describe/", describe, name="describe"),
    path("projects/<int:project_id>/guidelines/", show_guidelines, name="guidelines"),
    path("projects/<int:project_id>/guidelines/edit/", edit_guidelines, name="edit-guidelines"),
    path("projects/<int:project_id>/settings/", edit_settings, name="project-settings"),
    path("projects/<int:project_id>/settings/delete/", delete, name="delete-project"),
]
