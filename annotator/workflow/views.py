"""Taking, assigning, reopening and adjudicating work."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.core import access
from annotator.models import Annotation, Role
from annotator.workflow import adjudication, lifecycle
from inference.errors import InputError


class AssignForm(forms.Form):
    annotator = forms.CharField()


@require_POST
def next_document(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id)
    if annotation := lifecycle.next_document(project=project, user=access.signed_in(request.user)):
        return redirect("editor", annotation.pk)
    return redirect("project", project_id)


@require_POST
def start(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id)
    annotation = lifecycle.start(document=document, user=access.signed_in(request.user))
    return redirect("document", document_id) if annotation.snapshot is None else redirect("editor", annotation.pk)


@require_POST
def assign(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id, Role.MANAGER)
    form = AssignForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose a member to assign the document to.")
    annotation = lifecycle.assign(document=document, name=form.cleaned_data["annotator"])
    messages.success(request, f"{annotation.annotator} gets {document} before any new document.")
    return redirect("document", document_id)


@require_POST
def unassign(request: HttpRequest, annotation_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    annotation = access.get_annotation(user, annotation_id)
    access.get_project(user, annotation.project_id, Role.MANAGER)
    lifecycle.skip(annotation=annotation, user=user, reason=f"Taken back by {user}.")
    messages.success(request, f"The place is free again. What {annotation.annotator} did so far is kept.")
    return redirect("document", annotation.document_id)


@require_POST
def reopen(request: HttpRequest, annotation_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    annotation = lifecycle.reopen(annotation=access.get_annotation(user, annotation_id), user=user)
    if annotation.status == Annotation.Status.DRAFT and access.can_edit(user, annotation):
        return redirect("editor", annotation_id)
    messages.success(request, f"The work is back in {annotation.annotator}’s queue.")
    return redirect("document", annotation.document_id)


@require_POST
def adjudicate(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id, Role.ADJUDICATOR)
    return redirect("editor", adjudication.start(document=document, user=access.signed_in(request.user)).pk)


@require_POST
def adjudicate_next(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
    if gold := adjudication.start_next(project=project, user=access.signed_in(request.user)):
        return redirect("editor", gold.pk)
    messages.success(request, "No document is waiting for adjudication.")
    return redirect("agreement", project_id)


urlpatterns = [
    path("documents/<int:document_id>/adjudicate/", adjudicate, name="adjudicate"),
    path("projects/<int:project_id>/adjudicate-next/", adjudicate_next, name="adjudicate-next"),
    path("projects/<int:project_id>/next/", next_document, name="next-document"),
    path("documents/<int:document_id>/start/", start, name="start-document"),
    path("documents/<int:document_id>/assign/", assign, name="assign"),
    path("annotations/<int:annotation_id>/unassign/", unassign, name="unassign"),
    path("annotations/<int:annotation_id>/reopen/", reopen, name="reopen"),
]
