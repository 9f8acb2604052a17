"""Who is scored against gold, on which documents, and what must be counted for that."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Q

from annotator.learning import model_files, outside_proposals, promotion
from annotator.models import Annotation, ChatRequest, Document, Kind, Project, TrainedModel
from annotator.scoring import counting
from annotator.scoring.counting import Item
from annotator.scoring.gold_sources import GoldDocument, Source
from inference.corpus import Layers
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft
from inference.learning.evaluation.scoring import Counts

# These bound the time of the page and its job, however large the project grows. The newest are taken.
MOST_DOCUMENTS = 1_000
MOST_FOR_MODELS = 200
MOST_VERSIONS = 5
HAS_GOLD = Q(has_gold=True) | Q(settled=True)


class Scored(StrEnum):
    ANNOTATOR = "annotator"
    MODEL = "built-in model"
    CHAT_SERVER = "chat server"
    IMPORTED = "imported proposal"


class Entry(NamedTuple):
    """One annotator or proposer on one document. Cutting and ordering in two stages are two items."""

    kind: Scored
    name: str
    document: GoldDocument
    annotation: int | None
    source: Source
    items: list[Item]


class _Answer(NamedTuple):
    """Something that can be scored. `graph` gets the document, and the gold for a model that orders its segments."""

    subject: str
    layers: str
    inputs: tuple[Any, ...]
    graph: Callable[[Document, Graph], Graph]


def entries_of(project: Project) -> Iterator[Entry]:
    documents = _gold_documents(project)
    for entry in (*_annotators(documents), *_models(project, documents), *_outside_proposers(project, documents)):
        if entry.items:
            yield entry


def _gold_documents(project: Project) -> list[GoldDocument]:
    newest = project.documents.filter(HAS_GOLD).order_by("-pk").values_list("pk", "external_id", "date")
    documents = {row[0]: GoldDocument(*row) for row in newest[:MOST_DOCUMENTS]}
    rows = Annotation.objects.filter(document__in=list(documents), status=Annotation.Status.SUBMITTED)
    for row in rows.exclude(kind=Kind.PRACTICE).select_related("annotator").defer("snapshot").order_by("pk"):
        document = documents[row.document_id]
        {Kind.GOLD: document.golds, Kind.WORK: document.work}.get(Kind(row.kind), document.proposals).append(row)
    return [document for document in documents.values() if document.golds]


def _annotators(documents: list[GoldDocument]) -> Iterator[Entry]:
    for document in documents:
        for name, own in _grouped(document.work, lambda row: row.annotator.username).items():
            items = _items(document, [_stored(row) for row in own])
            yield Entry(Scored.ANNOTATOR, name, document, own[-1].pk, document.source_for_annotator(own), items)


def _outside_proposers(project: Project, documents: list[GoldDocument]) -> Iterator[Entry]:
    chat_servers = set(project.chat_requests.values_list("source", flat=True).distinct())
    asked = project.chat_requests.filter(task=ChatRequest.Task.SCORING, status=ChatRequest.Status.DONE)
    answers = defaultdict(list)
    for request in asked.filter(snapshot__isnull=False).defer("snapshot"):
        answers[request.document_id].append(request)
    for document in documents:
        by_source = _grouped(document.proposals, outside_proposals.source_name)
        for name, own in by_source.items():
            source = document.source_for_proposer(partial(_began_from, name, own))
            kind = Scored.CHAT_SERVER if name in chat_servers else Scored.IMPORTED
            yield Entry(kind, name, document, own[-1].pk, source, _items(document, [_stored(row) for row in own]))
        for request in answers[document.pk]:
            if request.source not in by_source:
                source = document.source_for_proposer(partial(_began_from, request.source, []))
                yield Entry(
                    Scored.CHAT_SERVER, request.source, document, None, source, _items(document, [_of(request)])
                )


def _began_from(name: str, proposals: list[Annotation], work: Annotation) -> bool:
    """Work that began from someone's segments and the model's order bears the model's name."""
    gave_cuts = any(row.layers == Layers.SEGMENTS and row.created <= work.created for row in proposals)
    return work.model_name == name or gave_cuts


def _models(project: Project, documents: list[GoldDocument]) -> Iterator[Entry]:
    """A model does the task that people had: where the segments were settled first, it orders those."""
    if not documents:
        return
    names: dict[TrainedModel | None, str] = {key: model.name for key, model in promotion.usable([None]).items()}
    newest = project.versions.filter(removed=False)[:MOST_VERSIONS]
    names |= {each: each.digest for each in sorted({*newest, project.active_model} - {None}, key=_number) if each}
    built_in = {*project.versions.values_list("name", flat=True), names.get(None)}
    outside = set(outside_proposals.sources(project))

    def began_from_one(work: Annotation) -> bool:
        """Any version counts, since each was adapted from another and shares its habits."""
        return work.model_name in built_in or (work.submitted_at is not None and work.model_name not in outside)

    for version, identity in names.items():
        label = model_files.label(version).capitalize() + " (in use)" * (version == project.active_model)
        for document in documents[:MOST_FOR_MODELS]:
            inputs = identity, document.date, project.day_first
            answers = [_proposed(version, Layers(gold.layers), inputs) for gold in document.golds]
            source = document.source_for_proposer(began_from_one)
            yield Entry(Scored.MODEL, label, document, None, source, _items(document, answers, runs_model=True))


def _number(version: TrainedModel | None) -> int:
    return version.number if version else 0


def _stored(row: Annotation) -> _Answer:
    inputs = counting.version_of(row)
    return _Answer(f"annotation {row.pk}", row.layers, inputs, lambda document, _: counting.graph_of(row, document))


def _of(request: ChatRequest) -> _Answer:
    def graph(document: Document, _: Graph) -> Graph:
        return Draft.from_snapshot(document.text, request.snapshot or {}).annotation

    return _Answer(f"chat {request.pk}", Layers.BOTH, (request.updated.isoformat(),), graph)


def _proposed(version: TrainedModel | None, layers: Layers, inputs: tuple[Any, ...]) -> _Answer:
    graph = partial(counting.proposed, version, layers=layers)
    return _Answer(f"model {_number(version)} {layers}", layers, inputs, graph)


def _items(document: GoldDocument, answers: list[_Answer], *, runs_model: bool = False) -> list[Item]:
    """Each layer is judged once. An answer for that layer alone goes before one for both."""
    stages = {answer.layers for answer in answers} - {Layers.BOTH}
    rest = {Layers.SEGMENTS, Layers.ORDER} - stages
    gold, items = document.reference, []
    for answer in answers:
        own = answer.layers if answer.layers in stages or not stages else next(iter(rest), None)
        if layers := own and document.judged(own):
            inputs = answer.inputs, counting.version_of(gold), layers.value
            items.append(Item(document.pk, answer.subject, inputs, partial(_count, gold, answer, layers), runs_model))
    return items


def _count(gold: Annotation, answer: _Answer, layers: Layers, document: Document) -> Counts:
    reference = counting.graph_of(gold, document)
    return counting.against(reference, answer.graph(document, reference), layers)


def _grouped(rows: list[Annotation], name_of: Callable[[Annotation], str]) -> dict[str, list[Annotation]]:
    groups = defaultdict(list)
    for row in rows:
        groups[name_of(row)].append(row)
    return groups
