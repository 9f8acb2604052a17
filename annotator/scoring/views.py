"""The Agreement tab's pages on gold, practice and the control share, and the way into practice."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotator import access_log
from annotator.agreement.contrast_drawing import panes
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.models import Annotation, Kind, Role
from annotator.scoring import control, differences, entries, gold, length_adjustment, practice_scores
from annotator.workflow import assignment, lifecycle, practice
from inference.errors import InputError

PAGE_SIZE = 25


class MarkForm(forms.Form):
    wanted = forms.NullBooleanField()


@require_safe
def gold_scores(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
    found = gold.scores_of(project)
    people = [score for score in found.scores if score.kind == entries.Scored.ANNOTATOR]
    context: dict[str, Any] = {
        "project": project,
        "found": found,
        "job": found.job,
        "is_flattered": any(score.gold_sources["own"] for score in found.scores),
        "annotators": people,
        "proposers": found.scores[len(people) :],
        "most_documents": entries.MOST_DOCUMENTS,
        "most_for_models": entries.MOST_FOR_MODELS,
    }
    for score in found.scores:
        if (score.kind, score.name) == (request.GET.get("kind"), request.GET.get("name")):
            page = Paginator(gold.worst_first(score), PAGE_SIZE).get_page(request.GET.get("page"))
            context |= {"chosen": score, "page": page}
    return render(request, "scoring/gold.html", context)


@require_safe
def against_gold(request: HttpRequest, annotation_id: int) -> HttpResponse:
    """The editor comes here when practice is submitted or skipped."""
    annotation, user = access.get_annotation(request.user, annotation_id), access.signed_in(request.user)
    project, is_own_practice = annotation.project, annotation.kind == Kind.PRACTICE and annotation.annotator == user
    if is_own_practice and annotation.status == Annotation.Status.SKIPPED:
        messages.success(request, f"{annotation.status_label.capitalize()} {annotation.document}.")
        return redirect("project", project.pk)
    try:
        found = differences.against_gold(annotation=annotation, user=user)
    except ConflictError as refusal:
        messages.warning(request, str(refusal))
        return redirect("project", project.pk) if is_own_practice else redirect("document", annotation.document_id)
    access_log.opened(annotation.document, "Against gold")
    context = {
        "project": project,
        "document": annotation.document,
        "annotation": annotation,
        "figures": found.figures,
        "at_start": found.corrections_at_start,
        "can_open": access.has_role(user, project, Role.ADJUDICATOR),
        "is_own_practice": is_own_practice,
        **panes(found.sides),
    }
    if is_own_practice:
        context["due"] = practice.due(project=project, user=user).count()
        context["has_work"] = assignment.has_next(project=project, user=user)
    return render(request, "scoring/against_gold.html", context)


@require_safe
def practice_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
    context = {
        "project": project,
        "documents": practice.marked(project).only("external_id", "has_gold"),
        "has_gold": project.documents.filter(has_gold=True).exists(),
        "trainees": practice_scores.trainees(project=project, user=access.signed_in(request.user)),
    }
    return render(request, "scoring/practice.html", context)


@require_POST
def mark_practice(request: HttpRequest, document_id: int) -> HttpResponse:
    document, form = access.get_document(request.user, document_id, Role.MANAGER), MarkForm(request.POST)
    if not form.is_valid() or (wanted := form.cleaned_data["wanted"]) is None:
        raise InputError("Reload the document's page, and try again.")
    practice_scores.mark(document=document, wanted=wanted, by=access.signed_in(request.user))
    if wanted:
        messages.success(request, f"New annotators will do {document} first. Their scores are under Agreement.")
    else:
        messages.success(request, f"{document} is no longer handed out for practice. The scores on it are kept.")
    return redirect("document", document_id)


@require_POST
def practise(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id)
    return redirect("editor", lifecycle.start_practice(document=document, user=access.signed_in(request.user)).pk)


@require_safe
def control_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
    panel = control.panel_of(project)
    context = {
        "project": project,
        "panel": panel,
        "job": panel.job,
        "fewest": length_adjustment.FEWEST,
        "most_annotations": control.MOST_ANNOTATIONS,
    }
    return render(request, "scoring/control.html", context)


urlpatterns = [
    path("projects/<int:project_id>/agreement/gold/", gold_scores, name="gold-scores"),
    path("projects/<int:project_id>/agreement/practice/", practice_page, name="practice"),
    path("projects/<int:project_id>/agreement/control/", control_page, name="control-share"),
    path("annotations/<int:annotation_id>/against-gold/", against_gold, name="against-gold"),
    path("documents/<int:document_id>/mark-practice/", mark_practice, name="mark-practice"),
    path("documents/<int:document_id>/practise/", practise, name="practise"),
]
