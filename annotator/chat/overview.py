"""Where a project stands with its chat server, and each of its documents."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from annotator import jobs
from annotator.chat import choices, proposing, scoring
from annotator.corpus import progress
from annotator.models import ChatChoice, ChatRequest, ChatServer, Document, Job, Project, Proposals

Status, Task = ChatRequest.Status, ChatRequest.Task
UNASKED = "unasked"


class Overview(NamedTuple):
    servers: list[ChatServer]
    choice: ChatChoice | None
    hindrance: str
    has_given_up: bool
    answered: int
    failed: int
    due: int
    can_discard: bool
    proposing: Job | None
    scoring: Job | None
    comparison: dict[str, Any] | None


class DocumentState(NamedTuple):
    """`status` is that of a request, or "unasked"."""

    document: Document
    status: str
    label: str
    message: str
    attempts: int = 0


def of(project: Project) -> Overview:
    choice = choices.of(project)
    proposals = _requests(project, choice).exclude(task=Task.SCORING)
    requests = proposals.values_list("status").annotate(Count("document", distinct=True))
    counts = Counter(dict(requests))
    return Overview(
        list(ChatServer.objects.all()),
        choice,
        choices.hindrance(choice) if choice else "",
        bool(choice and choices.has_given_up(choice)),
        counts[Status.DONE],
        counts[Status.FAILED],
        len(proposing.due(project, choice)) if choice else 0,
        bool(choices.sources(project)),
        jobs.unfinished(project, proposing.propose).first(),
        jobs.unfinished(project, scoring.score).first(),
        scoring.latest(project),
    )


def documents(project: Project, status: str = "") -> QuerySet[Document]:
    """All of them, or those with a request that has this status."""
    listed = project.documents.defer("text", "meta", "candidates").order_by("pk")
    asked = _requests(project, choices.of(project)).filter(status=status)
    return listed.filter(pk__in=asked.values("document")) if status in Status.values else listed


def states(project: Project, shown: Iterable[Document]) -> list[DocumentState]:
    choice, ids = choices.of(project), [document.pk for document in shown]
    requests = _requests(project, choice).filter(document__in=ids).defer("snapshot").select_related("job")
    by_task = {(request.document_id, request.task): request for request in requests.order_by("updated")}
    needed = set(progress.needing_annotators(project).filter(pk__in=ids).values_list("pk", flat=True))

    def state(document: Document) -> DocumentState:
        own = (by_task.get((document.pk, task)) for task in (Task.ORDER, Task.WHOLE, Task.SCORING))
        request = next(filter(None, own), None)
        if request is None:
            return DocumentState(document, UNASKED, "Not asked", _why_unasked(project, choice, document, needed))
        is_lost = request.status == Status.SENDING and not (request.job and request.job.is_active)
        status = Status.WAITING if is_lost else Status(request.status)
        message = f"For scoring. {request.message}".strip() if request.task == Task.SCORING else request.message
        return DocumentState(document, status.value, status.label, message, request.attempts)

    return list(map(state, shown))


def _requests(project: Project, choice: ChatChoice | None) -> QuerySet[ChatRequest]:
    requests = project.chat_requests.all()
    return requests.filter(source=choice.server.source) if choice else requests


def _why_unasked(project: Project, choice: ChatChoice | None, document: Document, needed: set[int]) -> str:
    if document.pk not in needed:
        return "It needs no more annotators."
    if choice is None or choice.scope == ChatChoice.Scope.SCORING or project.proposals == Proposals.OFF:
        return ""
    return "Its turn has not come." if document.gets_proposals else "It is a control, and gets no proposal."
