"""Taking, assigning, reopening and adjudicating work."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.models import Annotation, Role
from annotator.workflow import adjudication, lifecycle, policy
from annotator.workflow.policy import Action
from inference.errors import InputError


class AssignForm(forms.Form):
    annotator = forms.CharField()


class ReopenForm(forms.Form):
    version = forms.IntegerField(required=False)
    warned_of = forms.CharField(required=False)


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
    annotation = lifecycle.assign(
        document=document, name=form.cleaned_data["annotator"], by=access.signed_in(request.user)
    )
    messages.success(request, f"{annotation.annotator} gets {document} before any new document.")
    return redirect("document", document_id)


@require_POST
def unassign(request: HttpRequest, annotation_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    annotation = access.get_annotation(user, annotation_id)
    access.get_project(user, annotation.project_id, Role.MANAGER)
    lifecycle.skip(annotation=annotation, user=user, reason=f"Taken back by {user}.")
    messages.success(request, f"The document can go to someone else. What {annotation.annotator} did so far is kept.")
    return redirect("document", annotation.document_id)


@require_POST
def give_back(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id, Role.ADJUDICATOR)
    if (gold := policy.adjudication_of(document)) is None:
        raise ConflictError(f"Nobody is adjudicating {document}.")
    user = access.signed_in(request.user)
    lifecycle.skip(annotation=gold, user=user, reason=f"Given back by {user}.")
    messages.success(request, "The adjudication can go to someone else. What was done so far is kept.")
    return redirect("document", document_id)


@require_POST
def reopen(request: HttpRequest, annotation_id: int) -> HttpResponse:
    """Where something rests on the work, this first says what, and asks."""
    user = access.signed_in(request.user)
    annotation, form = access.get_annotation(user, annotation_id), ReopenForm(request.POST)
    if not form.is_valid():
        raise InputError("Reload the document's page, and try again.")
    warning = policy.reopening_warning(annotation)
    if warning and warning != form.cleaned_data["warned_of"] and policy.allows(user, Action.REOPEN, annotation):
        return redirect("confirm-reopen", annotation_id)
    lifecycle.reopen(annotation=annotation, user=user, version=form.cleaned_data["version"], warned_of=warning)
    if annotation.status == Annotation.Status.DRAFT and access.can_edit(user, annotation):
        return redirect("editor", annotation_id)
    messages.success(request, f"The work is back in {annotation.annotator}’s queue.")
    return redirect("document", annotation.document_id)


@require_safe
def confirm_reopen(request: HttpRequest, annotation_id: int) -> HttpResponse:
    annotation = access.get_annotation(request.user, annotation_id)
    warning = policy.reopening_warning(annotation)
    if not warning or not policy.allows(access.signed_in(request.user), Action.REOPEN, annotation):
        return redirect("document", annotation.document_id)
    context = {"project": annotation.project, "annotation": annotation, "warning": warning}
    return render(request, "documents/reopen.html", context)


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
    path("annotations/<int:annotation_id>/reopen/confirm/", confirm_reopen, name="confirm-reopen"),
    path("documents/<int:document_id>/give-back/", give_back, name="give-back"),
]
