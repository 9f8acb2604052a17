"""What one document adds to a report: whose work counts for which measure, and their counts."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from inference.agreement.comparison import candidates_for
from inference.agreement.items import LABELS, Measure, items_of
from inference.agreement.tables import Coincidences, Tally, coincidences, coincidences_of_two, tally
from inference.agreement.times import TimeAgreement, compare_times
from inference.corpus import Document, Labelling, Layers, Status

# Work counts only for what its author decided. Clause agreement on given segments would count their cuts as agreed.
COUNTS_FOR = {
    Layers.BOTH: tuple(Measure),
    Layers.SEGMENTS: (Measure.BOUNDARY,),
    Layers.ORDER: (Measure.ORDER,),
}


class Assistance(StrEnum):
    """Whether two annotators began from a proposal: neither, one, both, or it was not recorded."""

    UNASSISTED = "unassisted"
    MIXED = "mixed"
    ASSISTED = "assisted"
    UNKNOWN = "unknown"


class PairCount(NamedTuple):
    annotators: tuple[str, str]
    measure: Measure
    tally: Tally
    assistance: Assistance
    shared_proposal: bool
    # Times are decided with the order, so only that measure's count has them.
    times: TimeAgreement | None = None


class DocumentCounts(NamedTuple):
    """Plain data, so that it can be stored as JSON."""

    document: str
    annotators: list[str]
    pairs: list[PairCount]
    everyone: dict[Measure, Coincidences]


class ItemLabels(NamedTuple):
    """One item. `start` is the boundary, or the first of a pair of segments or clauses; `other_start` the second."""

    document: str
    annotator_a: str
    annotator_b: str
    assistance: str
    measure: str
    start: int
    other_start: int | None
    label_a: str
    label_b: str


def count(document: Document) -> DocumentCounts:
    """Only submitted work counts: no proposal, draft or gold."""
    pairs, everyone = [], {}
    for measure, labellings, candidates in _comparable(document):
        for first, second in combinations(labellings, 2):
            names = first.annotator, second.annotator
            counted = tally(measure, first.annotation, second.annotation, candidates)
            times = compare_times(first.annotation, second.annotation) if measure == Measure.ORDER else None
            origins = _assistance(first, second), _share_proposal(first, second)
            pairs.append(PairCount(names, measure, counted, *origins, times))
        if len(labellings) == 2:
            everyone[measure] = coincidences_of_two(counted)
        else:
            everyone[measure] = coincidences(measure, [one.annotation for one in labellings], candidates)
    annotators = {one.annotator for one in document.labellings if one.status == Status.SUBMITTED}
    return DocumentCounts(document.id, sorted(annotators), pairs, everyone)


def item_labels(documents: Iterable[Document]) -> Iterator[ItemLabels]:
    """Every item behind every kappa in the report."""
    for document in documents:
        for measure, labellings, candidates in _comparable(document):
            names = LABELS[measure]
            for first, second in combinations(labellings, 2):
                about = document.id, first.annotator, second.annotator, _assistance(first, second).value, measure.value
                for offsets, labels in items_of(measure, (first.annotation, second.annotation), candidates):
                    others = offsets[1].tolist() if len(offsets) > 1 else [None] * len(offsets[0])
                    for start, other, a, b in zip(offsets[0].tolist(), others, *labels.tolist(), strict=True):
                        yield ItemLabels(*about, start, other, names[a], names[b])


def _assistance(first: Labelling, second: Labelling) -> Assistance:
    if first.origin.assisted is None or second.origin.assisted is None:
        return Assistance.UNKNOWN
    if first.origin.assisted != second.origin.assisted:
        return Assistance.MIXED
    return Assistance.ASSISTED if first.origin.assisted else Assistance.UNASSISTED


def _share_proposal(first: Labelling, second: Labelling) -> bool:
    return bool(first.origin.proposal) and first.origin.proposal == second.origin.proposal


def _comparable(document: Document) -> Iterator[tuple[Measure, list[Labelling], tuple[int, ...]]]:
    """For each measure that two or more people decided: their last labellings, by name, and the candidates."""
    candidates = document.candidates
    for measure in Measure:
        latest = {
            one.annotator: one
            for one in document.labellings
            if one.status == Status.SUBMITTED and measure in COUNTS_FOR[one.origin.layers]
        }
        if len(latest) > 1:
            candidates = candidates_for(document.text, candidates)
            yield measure, [latest[name] for name in sorted(latest)], candidates
