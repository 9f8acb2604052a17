"""A project's documents, and one document with the work on it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotator import access_log
from annotator.core import access
from annotator.corpus import metadata
from annotator.models import Annotation, Kind, Role
from annotator.projects import documents
from annotator.workflow import adjudication, assignment, held_up, offers, practice

PAGE_SIZE = 50
MAX_MATCHES = 1000


class FilterForm(forms.Form):
    search = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Search ids and text", "aria-label": "Search ids and text"}),
    )
    show = forms.ChoiceField(required=False, widget=forms.Select({"aria-label": "Which documents"}))
    column = forms.ChoiceField(required=False, widget=forms.Select({"aria-label": "Which metadata"}))
    value = forms.CharField(
        required=False,
        max_length=500,
        widget=forms.SearchInput({"placeholder": "is exactly", "aria-label": "Its value", "size": 12}),
    )
    annotator = forms.CharField(required=False, widget=forms.HiddenInput)


def listing(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = access.get_project(request.user, project_id), access.signed_in(request.user)
    form = FilterForm(request.GET)
    form.fields["show"].choices = [("", "All documents"), *documents.filters_for(project=project, user=user)]  # type: ignore[attr-defined]
    form.fields["column"].choices = [("", "Any metadata"), *((name, name) for name in project.meta_columns)]  # type: ignore[attr-defined]
    form.is_valid()
    found = documents.find(project=project, user=user, **form.cleaned_data)
    keys = found.values_list("pk", flat=True)
    # A search reads texts: do that once, and stop early when the words are common.
    matches = list(keys[: MAX_MATCHES + 1]) if form.cleaned_data.get("search") else None
    page = Paginator(keys if matches is None else matches[:MAX_MATCHES], PAGE_SIZE).get_page(request.GET.get("page"))
    ids = list(page)
    shown = documents.with_work(project=project, user=user, ids=ids).defer("text", "meta", "candidates")
    is_search = bool(form.cleaned_data.get("search") or form.cleaned_data.get("value"))
    access_log.listed(project, (one.external_id for one in shown), "Opening words", is_search=is_search)
    must_practise = practice.due(project=project, user=user).exists()
    available = assignment.open_to(project=project, user=user).filter(pk__in=[] if must_practise else ids)
    context = {
        "project": project,
        "form": form,
        "page": page,
        "has_more": matches is not None and len(matches) > MAX_MATCHES,
        "filtered": any(form.cleaned_data.values()),
        "documents": shown,
        "available": set(available.values_list("pk", flat=True)),
        "must_practise": must_practise,
        "for_practice": set(practice.marked(project).filter(pk__in=ids).values_list("pk", flat=True)),
        "is_reviewer": access.has_role(user, project, Role.ADJUDICATOR),
        "is_manager": access.has_role(user, project, Role.MANAGER),
    }
    return render(request, "documents/list.html", context)


def detail(request: HttpRequest, document_id: int) -> HttpResponse:
    project, user = access.get_document(request.user, document_id).project, access.signed_in(request.user)
    document = documents.with_work(project=project, user=user, ids=[document_id]).get()
    document.project = project
    access_log.opened(document)
    annotations: list[Annotation] = document.visible  # type: ignore[attr-defined]
    is_reviewer, is_manager = (access.has_role(user, project, role) for role in (Role.ADJUDICATOR, Role.MANAGER))
    for annotation in annotations:
        annotation.project = project
    submitted = [one for one in annotations if one.kind == Kind.WORK and one.status == Annotation.Status.SUBMITTED]
    context = {
        "project": project,
        "document": document,
        "can_compare": len({one.annotator_id for one in submitted}) > 1,
        "meta": [(column, metadata.as_text(value)) for column, value in document.meta.items()],
        "offers": offers.on_document(document=document, annotations=annotations, user=user),
        "must_practise": practice.due(project=project, user=user).exists(),
        "held_up": held_up.reason(document) if is_manager else "",
        "to_adjudicate": is_reviewer
        and "finished" in request.GET
        and adjudication.has_next(project=project, user=user),
        "is_reviewer": is_reviewer,
        "is_manager": is_manager,
    }
    return render(request, "documents/detail.html", context)


def delete(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id, Role.MANAGER)
    project = document.project
    losses = documents.losses(project=project, document=document)
    finished = f"{losses['submitted annotations']} {losses['gold annotations']}"
    if request.method == "POST" and request.POST.get("seen", finished) != finished:
        messages.warning(request, "Nothing was deleted: work on this document has been submitted since you looked.")
        return redirect("delete-document", document_id)
    if request.method == "POST":
        documents.delete_documents(project=project, ids=[document_id])
        messages.success(request, f"{document} is deleted.")
        return redirect("documents", project.pk)
    context = {"project": project, "document": document, "losses": losses, "seen": finished}
    return render(request, "documents/delete.html", context)


urlpatterns = [
    path("projects/<int:project_id>/documents/", listing, name="documents"),
    path("documents/<int:document_id>/", detail, name="document"),
    path("documents/<int:document_id>/delete/", delete, name="delete-document"),
]
