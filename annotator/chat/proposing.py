"""The job that asks a chat server for proposals ahead of the annotators, and when to start one."""

from typing import Any

from django.db.models import Case, Exists, OuterRef, QuerySet, Value, When
from django.urls import reverse

from annotator import jobs
from annotator.chat import choices, servers
from annotator.chat.sending import Sender, StoppedError
from annotator.core import faults
from annotator.core.wording import counted
from annotator.corpus import guidelines, progress
from annotator.learning import outside_proposals
from annotator.models import ChatChoice, ChatRequest, Document, Job, Project, Proposals, User
from annotator.workflow import basis, lookahead
from annotator.workflow.locking import project_lock
from inference.chat.server import ChatError, UnavailableError
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph

Status, Task, Scope = ChatRequest.Status, ChatRequest.Task, ChatChoice.Scope
# A document that three jobs ended on, by a timeout or the worker's death, is not tried by a fourth.
MOST_ATTEMPTS = 3
# So many bad answers in a row are the server's fault, not the texts'.
MOST_FAILURES_IN_A_ROW = 5
# A job looks at the queue again after this many documents.
BATCH = 20


def due(project: Project, choice: ChatChoice, *, reach: int = 2, limit: int | None = None) -> list[int]:
    """The ids of the documents to ask about, the most urgent first, and those that ended a job last.

    A job goes twice as far ahead as what starts one, so there is not a new job for each document handed out.
    """
    if choice.scope == Scope.SCORING or project.proposals == Proposals.OFF:
        return []
    requests = project.chat_requests.filter(source=choice.server.source)
    count = reach * (lookahead.DOCUMENTS_AHEAD + lookahead.DOCUMENTS_PER_MEMBER * project.memberships.count())
    soon = lookahead.upcoming(project, count)
    open_soon = set(_unanswered(project, project.documents.filter(pk__in=soon), choice.server.source))
    ids = [pk for pk in soon if pk in open_soon]
    if choice.scope == Scope.ALL:
        ids += _unanswered(project, progress.needing_annotators(project), choice.server.source).order_by("pk")[:limit]
    tried = dict(requests.filter(status__in=[Status.WAITING, Status.SENDING]).values_list("document", "attempts"))
    return sorted(dict.fromkeys(ids), key=lambda pk: tried.get(pk, 0))[:limit]


def start_if_due(*, project: Project, user: User | None = None) -> Job | None:
    choice = choices.of(project)
    if choice is None or choices.hindrance(choice) or choices.is_paused(choice):
        return None
    if jobs.unfinished(project, propose).exists() or not due(project, choice, reach=1, limit=1):
        return None
    with project_lock(project):
        if jobs.unfinished(project, propose).exists():
            return None
        return jobs.start(project=project, user=user, title=f"Ask {choice.server} for proposals", function=propose)


def propose(job: Job) -> dict[str, Any]:
    run, ending = _Run(job), ""
    try:
        run.ask_all()
    except StoppedError as error:
        ending = f" {error}"
    except Exception as error:
        # Whatever the cause, the next job would meet it again at once.
        known = servers.as_sentence(error) if isinstance(error, InputError) else None
        choices.record_outage(project=job.project, reason=known or (faults.explain(error) or faults.UNEXPECTED).message)
        if known:
            raise InputError(f"{known} {run.summary()}") from None
        raise
    link = {"label": "See each document's state", "url": reverse("chat", args=[job.project_id])}
    return {"message": run.summary() + ending, "link": link, "proposed": run.outcomes.count(Status.DONE)}


def _unanswered(project: Project, documents: QuerySet[Document], source: str) -> "QuerySet[Any]":
    """The ids of those that get proposals, and have not been dealt with at their present stage."""
    stage = Case(When(settled=True, then=Value(Task.ORDER)), default=Value(Task.WHOLE))
    dealt_with = ChatRequest.objects.filter(
        document=OuterRef("pk"),
        source=source,
        task=OuterRef("task"),
        status__in=[Status.DONE, Status.FAILED, Status.SKIPPED],
    )
    if project.proposals == Proposals.CONTROL:
        documents = documents.filter(control_draw__gte=project.control_share)
    return documents.filter(has_gold=False).alias(task=stage).exclude(Exists(dealt_with)).values_list("pk", flat=True)


class _Run:
    def __init__(self, job: Job) -> None:
        self.job, self.project = job, job.project
        self.outcomes: list[str] = []

    def summary(self) -> str:
        made, failed = self.outcomes.count(Status.DONE), self.outcomes.count(Status.FAILED)
        return f"{counted(made, 'document')} got a proposal" + (f", and {failed:,} failed." if failed else ".")

    def ask_all(self) -> None:
        self.sender = Sender(self.project, for_proposals=True)
        self.other_chat_sources = set(choices.sources(self.project)) - {self.sender.server.source}
        seen: set[int] = set()
        while batch := [pk for pk in self._due_now() if pk not in seen]:
            jobs.report(self.job, done=len(seen), total=len(seen) + len(batch), message="Waiting for the server")
            seen.update(batch := batch[: BATCH * self.sender.server.parallel])
            self.sender.each(batch, self._deal_with)

    def _due_now(self) -> list[int]:
        sent = guidelines.shown(self.project)
        self.project.refresh_from_db()
        if guidelines.shown(self.project) != sent:
            self.sender = Sender(self.project, for_proposals=True)
        self.sender.require_consent()
        return due(self.project, choice) if (choice := choices.of(self.project)) else []

    def _deal_with(self, document_id: int) -> None:
        if not (request := self._claim(document_id)):
            return
        try:
            status, message = self._ask(request.document)
        except StoppedError:
            ChatRequest.objects.filter(pk=request.pk).delete()
            raise
        except UnavailableError as error:
            status = Status.WAITING if request.attempts < MOST_ATTEMPTS else Status.FAILED
            _conclude(request, status, servers.as_sentence(error))
            raise
        except ChatError as error:
            status, message = Status.FAILED, servers.as_sentence(error)
        _conclude(request, status, message)
        self.outcomes.append(status)
        jobs.report(self.job, done=len(self.outcomes))
        if self.outcomes[-MOST_FAILURES_IN_A_ROW:].count(Status.FAILED) == MOST_FAILURES_IN_A_ROW:
            raise InputError(f"{MOST_FAILURES_IN_A_ROW} documents in a row failed, the last like this: {message}")

    def _claim(self, document_id: int) -> ChatRequest | None:
        """Count the attempt before it is made, so that one that ends the worker counts too."""
        with project_lock(self.project):
            document = self.project.documents.filter(pk=document_id).first()
            if document is None or document.has_gold or not document.gets_proposals:
                return None
            task = Task.ORDER if document.settled else Task.WHOLE
            request, _ = document.chat_requests.get_or_create(
                project=self.project, source=self.sender.server.source, task=task
            )
            is_abandoned = request.status == Status.SENDING and not (
                request.job and request.job != self.job and request.job.is_active
            )
            if request.status != Status.WAITING and not is_abandoned:
                return None
            if request.attempts >= MOST_ATTEMPTS:
                _conclude(request, Status.FAILED, "The worker stopped each time that it asked about this document.")
                return None
            request.document, request.job = document, self.job
            request.status, request.attempts = Status.SENDING, request.attempts + 1
            request.save()
            return request

    def _ask(self, document: Document) -> tuple[str, str]:
        cut: Graph | None = basis.settled_segments(document)
        for row in outside_proposals.newest_first(document):
            name = outside_proposals.source_name(row)
            if name in self.other_chat_sources or (document.settled and cut and cut.segments != row.graph.segments):
                continue
            if row.layers != Layers.SEGMENTS or document.stage == Layers.SEGMENTS:
                return Status.SKIPPED, f"It has a proposal from {name} already."
            cut = cut or row.graph
            break
        reply = self.sender.ask(document, cut.cuts if cut else None)
        layers = Layers.ORDER if document.settled else Layers.BOTH
        with project_lock(self.project):
            # An answer that comes after Stop must not appear among proposals that were just discarded.
            self.sender.require_consent()
            source = self.sender.server.source
            outside_proposals.store(document=document, source=source, annotation=reply.annotation, layers=layers)
            choices.record_answer(project=self.project)
        return Status.DONE, " ".join(reply.remarks)


def _conclude(request: ChatRequest, status: str, message: str) -> None:
    ChatRequest.objects.filter(pk=request.pk).update(status=status, message=message)
