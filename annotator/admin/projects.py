"""Projects, their members and their documents."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.urls import reverse

from annotator import access_log
from annotator.admin.base import Consequences, LargeTable, site
from annotator.core import access
from annotator.models import Document, Membership, Project, Role
from annotator.projects import documents, members, projects
from annotator.projects.forms import SeenSettingsForm


@admin.register(Project, site=site)
class ProjectAdmin(admin.ModelAdmin):
    form = SeenSettingsForm
    fields = (*projects.SETTINGS, "seen")
    list_display = ["name", "protocol", "proposals", "created"]
    search_fields = ["name"]
    ordering = ["name"]

    def view_on_site(self, obj: Project) -> str:
        return reverse("project", args=[obj.pk])

    def has_delete_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        # The project's settings page deletes in small steps; the admin would hold one long lock.
        return False

    def save_model(self, request: HttpRequest, obj: Project, form: ModelForm, change: bool) -> None:
        if change:
            projects.update_project(project_id=obj.pk, **form.cleaned_data)
        else:
            del form.cleaned_data["seen"]
            obj.pk = projects.create_project(manager=access.signed_in(request.user), **form.cleaned_data).pk


@admin.register(Membership, site=site)
class MembershipAdmin(admin.ModelAdmin):
    list_display = ["user", "project", "role"]
    list_filter = ["role", "project"]
    search_fields = ["user__username"]
    autocomplete_fields = ["project", "user"]

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        return ["project", "user"] if obj else []

    def save_model(self, request: HttpRequest, obj: Membership, form: ModelForm, change: bool) -> None:
        if change:
            members.change_role(membership=obj, role=Role(obj.role))
        else:
            obj.pk = members.add(project=obj.project, name=obj.user.username, role=Role(obj.role)).pk

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        members.remove(membership=obj)


@admin.register(Document, site=site)
class DocumentAdmin(LargeTable):
    list_display = ["external_id", "project", "taken", "submitted", "has_gold"]
    list_filter = ["project"]
    search_fields = ["external_id"]
    exclude = ["double_draw", "control_draw", "candidates"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return super().get_queryset(request).defer("text", "meta", "candidates").prefetch_related("project")

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        access_log.opened(context["original"], "In the site admin")
        return super().render_change_form(request, context, *args, **options)

    def view_on_site(self, obj: Document) -> str:
        return reverse("document", args=[obj.pk])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Consequences:
        (document,) = objs
        return [str(document)], documents.losses(project=document.project, document=document), set(), []

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        documents.delete_documents(project=obj.project, ids=[obj.pk])
