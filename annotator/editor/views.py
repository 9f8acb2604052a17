"""The editor's page. It carries the text and the first state, so that work can start without another request."""

import re
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from annotator import access_log
from annotator.core import access, markdown
from annotator.corpus import guidelines, metadata
from annotator.editor import editor_files, review, rules, times
from annotator.editor import state as editor_state
from annotator.models import Annotation, Kind
from annotator.workflow import policy
from annotator.workflow.policy import Action
from inference.formats.timeline_figure import FIGURE_FORMATS, MAX_ROWS
from inference.limits import MAX_NOTE_CHARACTERS

_ROUTES = {
    "state": "api:editor-state",
    "text": "api:editor-text",
    "edits": "api:editor-edits",
    "preview": "api:editor-preview",
    "read_time": "api:editor-read-time",
    "timeline": "api:timeline",
    "review": "api:editor-review",
    "active_time": "api:editor-active-time",
    "submit": "api:annotation-submit",
    "skip": "api:annotation-skip",
    "reopen": "api:annotation-reopen",
}


@require_safe
@never_cache
@ensure_csrf_cookie
def editor(request: HttpRequest, annotation_id: int) -> HttpResponse:
    annotation = access.get_annotation(request.user, annotation_id)
    if annotation.snapshot is None:
        return redirect("document", document_id=annotation.document_id)
    access_log.opened(annotation.document, "In the editor")
    task = _task(request, annotation)
    data = {
        "settings": task,
        "text": editor_state.text_of(annotation),
        "state": editor_state.state_of(annotation, may_edit=task["may_edit"], folded=True),
    }
    context = {
        "annotation": annotation,
        "project": annotation.project,
        "task": task,
        "data": data,
        "guidelines": markdown.render(guidelines.shown(annotation.project)),
        "script": editor_files.address("js"),
        "sheet": editor_files.address("css"),
        "drawings": ["svg", "png", "pdf", "dot"],
        "timeline_figures": FIGURE_FORMATS,
        "figure_rows": MAX_ROWS,
        "facts": metadata.shown(annotation.document),
        "max_note": MAX_NOTE_CHARACTERS,
    }
    return render(request, "editor/editor.html", context)


@require_safe
@never_cache
def finished(request: HttpRequest, annotation_id: int) -> HttpResponse:
    """Go on to the `next` annotation, or else the project, saying what was just finished and how to get back to it."""
    annotation = access.get_annotation(request.user, annotation_id)
    if annotation.status not in Annotation.UNFINISHED:
        words = '{} <bdi>{}</bdi>. <a href="{}">Go back to it</a>'
        address = reverse("editor", args=[annotation.pk])
        messages.success(
            request, format_html(words, annotation.status_label.capitalize(), annotation.document, address)
        )
    if re.fullmatch("[0-9]{1,18}", following := request.GET.get("next", "")):
        return redirect("editor", following)
    return redirect("project", annotation.project_id)


def _task(request: HttpRequest, annotation: Annotation) -> dict[str, Any]:
    user, is_gold = access.signed_in(request.user), annotation.kind == Kind.GOLD
    urls = {name: reverse(route, args=[annotation.pk]) for name, route in _ROUTES.items()} | {
        # Opening an adjudication claims it, so the next one is offered and not opened.
        "next": "" if is_gold else reverse("api:next-document", args=[annotation.project_id]),
        "sign_in": reverse("sign-in", query={"next": request.path}),
        "afterwards": reverse("document", args=[annotation.document_id], query={"finished": 1})
        if is_gold
        else reverse("editor-finished", args=[annotation.pk]),
        "home": reverse("home"),
        "project": reverse("api:project", args=[annotation.project_id]),
        "document": reverse("api:document", args=[annotation.document_id]),
    }
    if annotation.kind == Kind.PRACTICE:
        urls |= {"next": "", "afterwards": reverse("against-gold", args=[annotation.pk])}
    for name in ("state", "edits"):
        urls[name] += "?layout=folded"
    return {
        "urls": urls,
        "layers": annotation.layers,
        "assisted": rules.is_assisted(annotation),
        "source": review.source_of(annotation),
        "adjudication": is_gold,
        "times": times.are_on(annotation),
        "user": request.user.pk,
        "may_edit": access.can_edit(user, annotation),
        "may_submit": policy.allows(user, Action.SUBMIT, annotation),
        "may_skip": policy.allows(user, Action.SKIP, annotation),
        "may_reopen": policy.allows(user, Action.REOPEN, annotation),
        "reopening_warning": policy.reopening_warning(annotation),
        # With the time in it, edits kept for another database at this address are never taken for this one's.
        "storage_key": f"tdag.edits.{request.user.pk}.{annotation.pk}.{annotation.created:%Y%m%d%H%M%S}",
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
    }


urlpatterns = [
    path("annotations/<int:annotation_id>/", editor, name="editor"),
    path("annotations/<int:annotation_id>/finished/", finished, name="editor-finished"),
    *editor_files.urlpatterns,
]
