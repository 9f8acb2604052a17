"""Annotations and their edits."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from annotator.admin.base import LargeTable, site
from annotator.core import access
from annotator.models import Annotation, Document, Edit, Kind, User
from annotator.workflow import lifecycle, policy
from inference.errors import InputError


class WorkTable(LargeTable):
    """Its `search_fields` lead to a document and to a person."""

    search_help_text = "A document's id or an annotator's name, in full."

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """By subqueries, which can use the indexes that a search across joins cannot."""
        if term := search_term.strip():
            document, person = self.search_fields
            on = Q((f"{document}__in", Document.objects.filter(external_id=term)))
            queryset = queryset.filter(on | Q((f"{person}__in", User.objects.filter(username=term))))
        return queryset, False


@admin.register(Annotation, site=site)
class AnnotationAdmin(WorkTable):
    list_display = ["id", "document", "annotator", "kind", "layers", "status", "updated"]
    list_filter = ["project", "kind", "status"]
    search_fields = ["document", "annotator"]
    actions = ["reopen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Annotation]:
        return super().get_queryset(request).defer("snapshot").prefetch_related("document", "annotator")

    def view_on_site(self, obj: Annotation) -> str:
        return reverse("editor", args=[obj.pk])

    def has_delete_permission(self, request: HttpRequest, obj: Annotation | None = None) -> bool:
        """Not with an edit log, which only ever grows; nor gold, on which other work may rest."""
        is_kept = obj is not None and (obj.kind == Kind.GOLD or obj.edits.exists())
        return not is_kept and super().has_delete_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: Annotation) -> None:
        lifecycle.delete(annotation=obj)

    @admin.action(description="Reopen selected annotations")
    def reopen(self, request: HttpRequest, queryset: QuerySet[Annotation]) -> None:
        reopened = 0
        for annotation in queryset.filter(status__in=[Annotation.Status.SUBMITTED, Annotation.Status.SKIPPED]):
            if policy.reopening_warning(annotation):
                advice = "an adjudication rests on it. Reopen it on the document’s page, which says what follows."
                self.message_user(request, f"{annotation}: {advice}", messages.WARNING)
                continue
            try:
                lifecycle.reopen(annotation=annotation, user=access.signed_in(request.user), warned_of="")
                reopened += 1
            except (InputError, PermissionDenied) as error:
                self.message_user(request, f"{annotation}: {error}", messages.ERROR)
        self.message_user(request, f"Reopened: {reopened}.")


@admin.register(Edit, site=site)
class EditAdmin(WorkTable):
    list_display = ["__str__", "annotation", "user", "created"]
    search_fields = ["annotation__document", "user"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Edit]:
        return super().get_queryset(request).prefetch_related("annotation__document", "annotation__annotator", "user")

    def has_delete_permission(self, request: HttpRequest, obj: Edit | None = None) -> bool:
        return False
