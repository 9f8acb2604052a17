"""Agreement over a corpus: every pair of annotators, pooled, by how they worked, and document by document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from inference.agreement.comparison import Comparison, candidates_for
from inference.agreement.items import LABELS, Measure, items_of
from inference.agreement.statistics import Alpha, Coincidences, Tally, alpha, coincidences, kappa, tally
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


@dataclass(frozen=True)
class DocumentAgreement(Comparison):
    document: str
    # Two kinds, if the document's two stages were done differently.
    assistance: list[Assistance]
    shared_proposal: bool


@dataclass(frozen=True)
class PairAgreement(Comparison):
    annotators: tuple[str, str]
    # How many of their documents the two began from the very same proposal.
    shared_proposals: int
    by_assistance: dict[Assistance, Comparison]
    # Worst first.
    by_document: list[DocumentAgreement]


@dataclass(frozen=True)
class Report:
    annotators: list[str]
    pairs: list[PairAgreement]
    alpha: dict[Measure, Alpha]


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


class _Count(NamedTuple):
    document: str
    measure: Measure
    tally: Tally
    assistance: Assistance
    shared_proposal: bool


def report(documents: Iterable[Document], others: Iterable[str] = ()) -> Report:
    """Only submitted work counts: no proposal, draft or gold. `others` are listed even with no work among these."""
    annotators = set(others)
    counts: dict[tuple[str, str], list[_Count]] = defaultdict(list)
    everyone: dict[Measure, list[Coincidences]] = {measure: [] for measure in Measure}
    for document in documents:
        annotators.update(one.annotator for one in document.labellings if one.status == Status.SUBMITTED)
        for measure, labellings, candidates in _comparable(document):
            for first, second in combinations(labellings, 2):
                counted = tally(measure, first.annotation, second.annotation, candidates)
                count = _Count(
                    document.id, measure, counted, _assistance(first, second), _share_proposal(first, second)
                )
                counts[first.annotator, second.annotator].append(count)
            everyone[measure].append(
                Coincidences((counted.confusion + counted.confusion.T).astype(float), int(counted.confusion.sum()))
                if len(labellings) == 2
                else coincidences(measure, [one.annotation for one in labellings], candidates)
            )
    names = sorted(annotators)
    pairs = [_pair_agreement(pair, counts[pair]) for pair in combinations(names, 2)]
    return Report(names, pairs, {measure: alpha(measure, tables) for measure, tables in everyone.items()})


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


def worst_first(documents: Iterable[DocumentAgreement], measure: Measure | None = None) -> list[DocumentAgreement]:
    """By one kappa, or by the lowest of the three. Those with none come last."""

    def lowest(document: DocumentAgreement) -> float:
        kappas = (document.of(one).kappa for one in ([measure] if measure else Measure))
        return min((value for value in kappas if value is not None), default=float("inf"))

    return sorted(documents, key=lowest)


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


def _pair_agreement(annotators: tuple[str, str], counts: list[_Count]) -> PairAgreement:
    of_document: dict[str, list[_Count]] = defaultdict(list)
    of_kind: dict[Assistance, list[_Count]] = defaultdict(list)
    for count in counts:
        of_document[count.document].append(count)
        of_kind[count.assistance].append(count)
    documents = [
        DocumentAgreement(
            **vars(_pool(own)),
            document=name,
            assistance=sorted({one.assistance for one in own}),
            shared_proposal=any(one.shared_proposal for one in own),
        )
        for name, own in of_document.items()
    ]
    return PairAgreement(
        **vars(_pool(counts)),
        annotators=annotators,
        shared_proposals=sum(document.shared_proposal for document in documents),
        by_assistance={kind: _pool(of_kind[kind]) for kind in Assistance if kind in of_kind},
        by_document=worst_first(documents),
    )


def _pool(counts: list[_Count]) -> Comparison:
    return Comparison(*(kappa(measure, [one.tally for one in counts if one.measure == measure]) for measure in Measure))
