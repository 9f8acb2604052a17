"""The one way by which a project's texts leave for a chat server."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from django.db import connection

from annotator import access_log
from annotator.access_log import Event
from annotator.chat import choices, servers
from annotator.corpus import guidelines
from annotator.learning import promotion, proposals, training
from annotator.models import ChatChoice, Document, Project
from inference import corpus
from inference.errors import InputError

if TYPE_CHECKING:
    from inference.chat.proposer import Reply

Item = TypeVar("Item")


class StoppedError(InputError):
    """Since the job began, a manager has stopped it or an admin has changed the server."""


class Sender:
    """A project's prompt for its chosen server, made once for a job. Raises `InputError` if nothing may be sent."""

    def __init__(self, project: Project, *, for_proposals: bool) -> None:
        from inference.chat.proposer import ChatProposer

        choice = choices.of(project)
        if choice is None:
            raise StoppedError("The project has no chat server.")
        self.project, self._for_proposals, self._chosen_by = project, for_proposals, choice.chosen_by
        self.server, self._settings = servers.with_key(choice.server_id)
        self.require_consent()
        self.split = training.split_of(project)
        # Not the project's own version, which may have learnt an annotator's answer for the text in hand.
        model = promotion.usable([None]).get(None)
        examples = map(_gold_only, self.split.training)
        self._proposer = ChatProposer(
            self._settings, guidelines=guidelines.shown(project), examples=examples, second_opinion=model
        )

    @property
    def prompt_digest(self) -> str:
        """Answers that were given under the same digest need not be asked for again."""
        setup = (self.server.destination, self._settings.context_tokens, self._proposer.opening)
        return hashlib.sha256(repr(setup).encode()).hexdigest()

    def ask(self, document: Document, cuts: Sequence[int] | None = None) -> "Reply":
        """Given `cuts`, only for their order. It takes as long as the server does: never call it in a transaction."""

        def before_request(examples: list[str]) -> None:
            self.require_consent()
            self._before_sending(document, examples)

        return self._proposer.ask(
            document.text,
            proposals.candidates_of(document) if cuts is None else cuts,
            given_segments=cuts is not None,
            written=document.written,
            day_first=self.project.day_first,
            before_request=before_request,
        )

    def require_consent(self) -> None:
        """Asked before each request, so that Stop holds even in the middle of a long text."""
        choice = choices.of(self.project)
        if choice is None or (self._for_proposals and choice.scope == ChatChoice.Scope.SCORING):
            raise StoppedError("A manager stopped it.")
        if hindrance := choices.hindrance(choice):
            raise StoppedError(hindrance)
        if choice.server != self.server or servers.with_key(choice.server_id)[1] != self._settings:
            raise StoppedError("It stopped, because the server or its settings were changed.")

    def _before_sending(self, document: Document, examples: list[str]) -> None:
        """Every request passes here. `examples` are the ids of the gold documents that go with `document`."""
        if self.project.documents.filter(external_id__in=examples).count() < len(examples):
            raise StoppedError("It stopped, because a document that served as an example was deleted.")
        detail = f"{self.server.source}, at {urlsplit(self.server.address).hostname}"
        with access_log.job_of(self._chosen_by):
            access_log.record(Event.SENT, detail, project=self.project, documents=[document.external_id, *examples])

    def each(self, items: Iterable[Item], work: Callable[[Item], None]) -> None:
        """Call `work` on the items, as many at once as the server allows. After a fault, no more are begun."""
        if self.server.parallel == 1:
            for item in items:
                work(item)
            return
        failed = threading.Event()

        def guarded(item: Item) -> None:
            try:
                if not failed.is_set():
                    work(item)
            except BaseException:
                failed.set()
                raise
            finally:
                connection.close()

        # Unlike an executor's, this pool's threads do not keep a stopping worker waiting for a slow server.
        with ThreadPool(self.server.parallel) as pool:
            pool.map(guarded, items, chunksize=1)


def _gold_only(document: corpus.Document) -> corpus.Document:
    gold = tuple(each for each in document.labellings if each.status == corpus.Status.GOLD)
    return replace(document, labellings=gold)
