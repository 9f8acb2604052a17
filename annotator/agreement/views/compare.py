"""Two annotations side by side, and the way from there into an adjudication."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotator import access_log
from annotator.agreement import comparison
from annotator.agreement.contrast_drawing import panes
from annotator.core import access
from annotator.models import Role
from annotator.workflow import policy
from inference.agreement.items import Measure
from inference.errors import InputError


@require_safe
def compare(request: HttpRequest, document_id: int) -> HttpResponse:
    document = access.get_document(request.user, document_id, Role.ADJUDICATOR)
    measure = next((measure.value for measure in Measure if measure == request.GET.get("measure")), "")
    try:
        found = comparison.side_by_side(
            document=document, a=request.GET.get("a", ""), b=request.GET.get("b", ""), measure=measure
        )
    except InputError as refusal:
        messages.warning(request, str(refusal))
        return redirect("document", document_id)
    access_log.opened(document, "Two annotations side by side")
    context: dict[str, Any] = {
        "project": document.project,
        "document": document,
        "pair": found,
        "kappas": [{"measure": measure, "figure": found.agreement.of(measure)} for measure in Measure],
        **panes(found),
        "notes": [
            (row.annotator, found.contrast.piece_at(note.offset), note.text)
            for row in found.work
            for note in row.draft.notes
        ],
        "can_open": True,
        "gold": policy.adjudication_of(document),
        "can_adjudicate": policy.allows(access.signed_in(request.user), policy.Action.ADJUDICATE, document),
    }
    return render(request, "agreement/compare.html", context)


urlpatterns = [
    path("documents/<int:document_id>/compare/", compare, name="compare"),
]
