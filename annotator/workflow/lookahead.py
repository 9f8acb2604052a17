"""Pre-annotation ahead of the queue: the worker proposes for the documents that Next document will hand out soon.

It goes by what the database holds, and is told of nothing. So an import, a new model, a change of settings and a
restart all need no code of their own here.
"""

import logging
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain, zip_longest
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotator.corpus import metadata, progress
from annotator.learning import encodings, proposals
from annotator.models import Annotation, Document, Kind, Project, ProposalClaim
from annotator.workflow import assignment, basis, patient_order

logger = logging.getLogger(__name__)

# Enough for everyone to ask twice at the same moment, and for a small team to work on while the worker is down.
DOCUMENTS_AHEAD, DOCUMENTS_PER_MEMBER = 20, 2
# How long one project has the worker before the others are looked at.
TURN_SECONDS = 2
# Most changes to a queue are noticed at once. The rest, such as a skip, are found by looking again this often.
RECHECK_SECONDS = 30
# A document that the model failed on, or that ended the worker, is left alone for this long.
CLAIM_TIMEOUT = timedelta(minutes=10)


def upcoming(project: Project, count: int) -> list[int]:
    """The ids of the documents that will be begun soonest, the most urgent first.

    Nobody gets a document twice, so a quick annotator is further along the queue than a slow one. Each is at the head
    of the documents with some number of annotators, so the first `count` of each such group are listed.
    """
    waiting = progress.needing_annotators(project).order_by(*assignment.queue_order(project))
    groups = waiting.order_by("settled", "taken").values("settled", "taken").distinct()
    queue = _in_turn(waiting.filter(**group).values_list("pk", flat=True)[:count] for group in groups)
    assigned = project.annotations.filter(status=Annotation.Status.ASSIGNED, kind=Kind.WORK).order_by("pk")
    ids = _in_turn([queue, assigned.values_list("document", flat=True)[:count]])
    return patient_order.with_next_notes(project, ids, count)


def _in_turn(queues: Iterable[Iterable[int]]) -> list[int]:
    return list(dict.fromkeys(pk for pk in chain.from_iterable(zip_longest(*queues)) if pk is not None))


@dataclass
class _Progress:
    """What this worker knows of one project."""

    signature: tuple[Any, ...] = ()
    recheck_at: float = 0
    ready: set[tuple[Any, ...]] = field(default_factory=set)


class Lookahead:
    """Call `advance` again and again. While no queue has changed, that costs one query."""

    def __init__(self) -> None:
        self._projects: dict[int, _Progress] = {}

    def advance(self) -> bool:
        """Give each project a turn, and say whether any has more to do."""
        more = False
        projects = list(_with_newest_rows())
        self._projects = {project.pk: self._projects.get(project.pk, _Progress()) for project in projects}
        for project in projects:
            known, signature = self._projects[project.pk], _signature(project)
            if signature == known.signature and time.monotonic() < known.recheck_at:
                continue
            if _take_turn(project, known):
                known.signature, known.recheck_at = signature, time.monotonic() + RECHECK_SECONDS
            else:
                more = True
        return more


def _with_newest_rows() -> QuerySet[Project]:
    def newest(rows: QuerySet[Any]) -> Subquery:
        return Subquery(rows.filter(project=OuterRef("pk")).order_by("-pk").values("pk")[:1])

    projects = Project.objects.defer("guidelines", "description")
    return projects.annotate(last_document=newest(Document.objects.all()), last_work=newest(Annotation.objects.all()))


def _signature(project: Project) -> tuple[Any, ...]:
    """Its settings, its model and its newest rows."""
    return tuple(value for name, value in vars(project).items() if not name.startswith("_"))


def _take_turn(project: Project, known: _Progress) -> bool:
    """Prepare documents until the turn is over, and say whether all of them are done."""
    ends = time.monotonic() + TURN_SECONDS
    for key, document in _unprepared(project, known):
        if time.monotonic() > ends:
            return False
        if _claim(document) and _prepare(document):
            ProposalClaim.objects.filter(document=document.pk).delete()
            known.ready.add(key)
    return True


def _unprepared(project: Project, known: _Progress) -> Iterator[tuple[tuple[Any, ...], Document]]:
    ids = upcoming(project, DOCUMENTS_AHEAD + DOCUMENTS_PER_MEMBER * project.memberships.count())
    setup = (project.active_model_id, project.proposals, project.control_share, metadata.settings_of(project))
    keys = {pk: (pk, stage, setup) for pk, stage in project.documents.filter(pk__in=ids).values_list("pk", "settled")}
    encodings.keep(set(project.documents.filter(pk__in=ids).values_list("wording_hash", flat=True)))
    known.ready &= set(keys.values())
    for pk in ids:
        if pk in keys and keys[pk] not in known.ready:
            # One at a time, and only those still there: a manager may be deleting documents meanwhile.
            yield from ((keys[pk], document) for document in project.documents.filter(pk=pk))


def _claim(document: Document) -> bool:
    """Keep other workers off the document, and this one too if it should fail."""
    now = timezone.now()
    with transaction.atomic():
        progress.lock(same := Document.objects.filter(pk=document.pk))
        ProposalClaim.objects.filter(document=document.pk, made__lt=now - CLAIM_TIMEOUT).delete()
        return same.exists() and ProposalClaim.objects.get_or_create(document=document, defaults={"made": now})[1]


def _prepare(document: Document) -> bool:
    try:
        proposals.prepare(document=document, settled=basis.settled_segments(document))
    except DatabaseError:
        raise
    except Exception:  # One document must not hold up those behind it.
        logger.exception("No proposal could be made ahead for the document with the key %s.", document.pk)
        return False
    return True
