"""What the control share shows: the effort that proposals save, and how far they pull people's work towards them.

Chance gave each document its arm, so the document is the unit: the work of its annotators is averaged first.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse

from annotator.corpus import control_share
from annotator.learning import outside_proposals, promotion
from annotator.models import Annotation, Document, Job, Kind, Project, TrainedModel
from annotator.scoring import counting, length_adjustment
from annotator.scoring.counting import Item
from annotator.scoring.length_adjustment import Contrast, Estimate
from inference.corpus import Layers
from inference.graph.annotation import Annotation as Graph
from inference.learning.evaluation import scoring
from inference.learning.evaluation.scoring import Counts

# This bounds the time of the page and its job. The newest are taken.
MOST_ANNOTATIONS = 2_000


class Arm(NamedTuple):
    documents: int
    annotations: int
    mean_words: float | None
    # Whose proposals its work is held against, on how many documents, and how alike the two are.
    proposers: list[str]
    compared: int
    closeness: dict[str, Any]


class Measure(NamedTuple):
    with_proposal: Estimate
    control: Estimate
    difference: Estimate

    @property
    def is_clear(self) -> bool:
        return not self.difference.low <= 0 <= self.difference.high


class Task(NamedTuple):
    """A measure is None until each arm has a few documents."""

    layers: str
    words: float
    with_proposal: Arm
    control: Arm
    active_seconds: Measure | None
    edits: Measure | None
    corrections_from_proposal: Measure | None


class Panel(NamedTuple):
    documents: int
    controls: int
    tasks: list[Task]
    # Submitted work that was imported, or that began while chance did not decide.
    not_randomised: int
    # How many annotations could not be held against a proposal, for each reason.
    left_out: dict[str, int]
    job: Job | None


class _Work(NamedTuple):
    row: Annotation
    proposer: str
    item: Item


def panel_of(project: Project) -> Panel:
    work = list(_with_yardsticks(project))
    results, job = counting.so_far(project, [one.item for one in work], count_ahead, "Score the control share")
    texts = Document.objects.filter(pk__in={one.row.document_id for one in work}).values_list("pk", "text")
    words = {pk: len(text.split()) for pk, text in texts.iterator(100)}
    by_task = {
        layers: [one for one in work if one.row.layers == layers and one.item.document in words] for layers in Layers
    }
    return Panel(
        project.documents.count(),
        control_share.controls(project).count(),
        [_task(layers, own, words, results) for layers, own in by_task.items() if own],
        _submitted(project).count() - _randomised(project).count(),
        dict(Counter(result for result in results.values() if isinstance(result, str))),
        job,
    )


def count_ahead(job: Job) -> dict[str, Any]:
    counting.in_job(job, [one.item for one in _with_yardsticks(job.project)])
    link = {"label": "See the panel", "url": reverse("control-share", args=[job.project_id])}
    return {"message": "The control share’s figures are ready.", "link": link}


def _submitted(project: Project) -> QuerySet[Annotation]:
    return project.annotations.finished().filter(kind=Kind.WORK)


def _randomised(project: Project) -> QuerySet[Annotation]:
    """Work that is older than the field `randomised` counts if it was made here and agrees with its document's draw."""
    chosen = Q(randomised=True)
    if project.has_both_arms:
        is_control = Q(document__control_draw__lt=project.control_share)
        as_drawn = (is_control & Q(assisted=False)) | (~is_control & Q(assisted=True))
        chosen |= as_drawn & Q(randomised=None, active_seconds__gt=0)
    return _submitted(project).filter(chosen)


def _with_yardsticks(project: Project) -> Iterator[_Work]:
    """Work is held against the proposal that it began from, and a control against the one that was withheld.

    That is the document's own outside proposal, or else one by the model that the work before it began from.
    """
    rows = list(_randomised(project).defer("snapshot").order_by("-pk")[:MOST_ANNOTATIONS])[::-1]
    if not rows:
        return
    models: dict[str, TrainedModel | None] = {each.name: each for each in project.versions.filter(removed=False)}
    default = next((model.name for model in promotion.usable([None]).values()), "the default model")
    models[default] = None
    outside = _outside_proposals({row.document_id for row in rows if not row.assisted})
    name = next((row.model_name for row in rows if row.model_name in models), default)
    for row in rows:
        if row.assisted:
            name = row.model_name if row.model_name in models else name
            yield _work(row, row.model_name, partial(counting.starting_graph, row))
        elif withheld := _withheld(row, outside[row.document_id]):
            source = outside_proposals.source_name(withheld)
            yield _work(row, source, partial(counting.graph_of, withheld), counting.version_of(withheld))
        else:
            yield _work(row, name, partial(_proposed_for, row, models[name]), runs_model=True)


def _outside_proposals(documents: set[int]) -> dict[int, list[Annotation]]:
    found = defaultdict(list)
    rows = Annotation.objects.filter(document__in=documents, kind=Kind.PROPOSAL)
    for row in rows.select_related("annotator").defer("snapshot").order_by("-pk"):
        found[row.document_id].append(row)
    return found


def _withheld(work: Annotation, proposals: list[Annotation]) -> Annotation | None:
    """One for other segments than the settled ones would not have been shown, so an order needs its own."""
    fitting = (Layers.ORDER,) if work.layers == Layers.ORDER else (Layers.BOTH, work.layers)
    return next((row for row in proposals if row.layers in fitting), None)


def _proposed_for(row: Annotation, version: TrainedModel | None, document: Document) -> Graph:
    return counting.proposed(version, document, counting.graph_of(row, document), Layers(row.layers))


def _work(
    row: Annotation, proposer: str, proposal: Callable[[Document], Graph], *inputs: Any, runs_model: bool = False
) -> _Work:
    def count(document: Document) -> Counts:
        return counting.against(counting.graph_of(row, document), proposal(document), Layers(row.layers))

    state = counting.version_of(row), proposer, inputs
    return _Work(row, proposer, Item(row.document_id, f"control {row.pk}", state, count, runs_model))


def _task(layers: Layers, work: list[_Work], words: dict[int, int], results: counting.Results) -> Task:
    arms = [[one for one in work if one.row.assisted == is_assisted] for is_assisted in (True, False)]
    counted = {one.item: result for one in work if isinstance(result := results.get(one.item), Counts)}
    length = fmean(words[pk] for pk in {one.item.document for one in work})

    def measure(value_of: Callable[[_Work], float | None]) -> Measure | None:
        first, second = ([(words[pk], mean) for pk, mean in _by_document(arm, value_of).items()] for arm in arms)
        found = length_adjustment.contrast(first, second, at=length)
        return found and _as_amounts(found)

    def corrections(one: _Work) -> float | None:
        return scoring.figures([counted[one.item]])["corrections"] if one.item in counted else None

    def summary(arm: list[_Work]) -> Arm:
        documents, compared = {one.item.document for one in arm}, [one for one in arm if one.item in counted]
        return Arm(
            len(documents),
            len(arm),
            fmean(words[pk] for pk in documents) if documents else None,
            sorted({one.proposer for one in compared}),
            len({one.item.document for one in compared}),
            scoring.figures([counted[one.item] for one in compared]),
        )

    # A script reports no time, which is not the same as taking none.
    seconds, edits = measure(lambda one: one.row.active_seconds or None), measure(lambda one: one.row.edit_count)
    return Task(layers.value, length, summary(arms[0]), summary(arms[1]), seconds, edits, measure(corrections))


def _by_document(arm: list[_Work], value_of: Callable[[_Work], float | None]) -> dict[int, float]:
    values = defaultdict(list)
    for one in arm:
        if (value := value_of(one)) is not None:
            values[one.item.document].append(value)
    return {pk: fmean(own) for pk, own in values.items()}


def _as_amounts(found: Contrast) -> Measure:
    """A line can run below zero, and a time or a count cannot."""
    first, second = (Estimate(*(max(value, 0) for value in estimate)) for estimate in found[:2])
    return Measure(first, second, found.difference)
