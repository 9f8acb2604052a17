"""A project's chat server page, the notice before choosing one, and what their buttons do."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotator.chat import choices, overview, proposing, scoring
from annotator.core import access
from annotator.core.wording import counted
from annotator.models import ChatChoice, ChatServer, Project, Role, User


class ChoiceForm(forms.Form):
    scope = forms.ChoiceField(label="Use it to", choices=ChatChoice.Scope.choices, widget=forms.RadioSelect)
    destination = forms.CharField(widget=forms.HiddenInput)
    agreed = forms.BooleanField(error_messages={"required": "Nothing is sent unless you confirm this."})


@require_safe
def chat_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project, _ = _managed(request, project_id)
    status = request.GET.get("status", "")
    page = Paginator(overview.documents(project, status), 50).get_page(request.GET.get("page"))
    context = {"chat": overview.of(project), "status": status, "page": page, "states": overview.states(project, page)}
    return render(request, "chat/project.html", {"project": project, **context})


@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: HttpRequest, project_id: int, server_id: int) -> HttpResponse:
    project, user = _managed(request, project_id)
    server, present = get_object_or_404(ChatServer, pk=server_id), choices.of(project)
    initial = {"destination": server.destination, "scope": present.scope if present else ChatChoice.Scope.AHEAD}
    form = ChoiceForm(request.POST if request.method == "POST" else None, initial=initial)
    if not form.is_valid():
        return render(request, "chat/choose.html", {"project": project, "server": server, "form": form})
    destination, scope = form.cleaned_data["destination"], ChatChoice.Scope(form.cleaned_data["scope"])
    choices.choose(project=project, user=user, server_id=server.pk, destination=destination, scope=scope)
    proposing.start_if_due(project=project, user=user)
    return redirect("chat", project.pk)


@require_POST
def stop(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = _managed(request, project_id)
    choices.stop(project=project, user=user)
    messages.success(request, "Nothing more is sent. The proposals that came stay in use until you discard them.")
    return redirect("chat", project.pk)


@require_POST
def try_again(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = _managed(request, project_id)
    choices.try_again(project=project, user=user)
    proposing.start_if_due(project=project, user=user)
    return redirect("chat", project.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def discard(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = _managed(request, project_id)
    if request.method != "POST":
        return render(request, "chat/discard.html", {"project": project, "choice": choices.of(project)})
    count = choices.discard(project=project, user=user)
    messages.success(request, f"Discarded {counted(count, 'proposal')}.")
    proposing.start_if_due(project=project, user=user)
    return redirect("chat", project.pk)


@require_POST
def score(request: HttpRequest, project_id: int) -> HttpResponse:
    project, user = _managed(request, project_id)
    return redirect(scoring.start(project=project, user=user))


def _managed(request: HttpRequest, project_id: int) -> tuple[Project, User]:
    return access.get_project(request.user, project_id, Role.MANAGER), access.signed_in(request.user)


urlpatterns = [
    path("projects/<int:project_id>/models/chat/", chat_page, name="chat"),
    path("projects/<int:project_id>/models/chat/<int:server_id>/", choose, name="chat-choose"),
    path("projects/<int:project_id>/models/chat/stop/", stop, name="chat-stop"),
    path("projects/<int:project_id>/models/chat/try-again/", try_again, name="chat-try-again"),
    path("projects/<int:project_id>/models/chat/discard/", discard, name="chat-discard"),
    path("projects/<int:project_id>/models/chat/score/", score, name="chat-score"),
]
