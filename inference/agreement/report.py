"""Agreement over a corpus: every pair of annotators, pooled, by how they worked, and document by document."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from inference.agreement.comparison import Comparison
from inference.agreement.counting import Assistance, DocumentCounts, PairCount
from inference.agreement.items import LABELS, Measure
from inference.agreement.statistics import Alpha, alpha, kappa
from inference.agreement.tables import Coincidences, Tally
from inference.agreement.times import TimeAgreement, pooled_times


@dataclass(frozen=True)
class DocumentAgreement(Comparison):
    document: str
    # Two kinds, if the document's two stages were done differently.
    assistance: list[Assistance]
    shared_proposal: bool
    times: TimeAgreement | None = None


@dataclass(frozen=True)
class PairAgreement(Comparison):
    annotators: tuple[str, str]
    # How many of their documents the two began from the very same proposal.
    shared_proposals: int
    by_assistance: dict[Assistance, Comparison]
    # Worst first.
    by_document: list[DocumentAgreement]
    times: TimeAgreement | None = None


@dataclass(frozen=True)
class Report:
    annotators: list[str]
    pairs: list[PairAgreement]
    alpha: dict[Measure, Alpha]


def report(documents: Iterable[DocumentCounts], others: Iterable[str] = ()) -> Report:
    """Pool the documents' counts. `others` are listed even with no work among these."""
    annotators = set(others)
    counts: dict[tuple[str, str], dict[str, list[PairCount]]] = defaultdict(lambda: defaultdict(list))
    everyone: dict[Measure, list[Coincidences]] = {measure: [] for measure in Measure}
    for document in documents:
        annotators.update(document.annotators)
        for count in document.pairs:
            counts[count.annotators][document.document].append(count)
        for measure, table in document.everyone.items():
            everyone[measure].append(table)
    names = sorted(annotators)
    pairs = [_pair_agreement(pair, counts[pair]) for pair in combinations(names, 2)]
    return Report(names, pairs, {measure: alpha(measure, tables) for measure, tables in everyone.items()})


def worst_first(documents: Iterable[DocumentAgreement], measure: Measure | None = None) -> list[DocumentAgreement]:
    """By one kappa, or by the lowest of the three. Those with none come last."""
    measures = [measure] if measure else list(Measure)

    def lowest(document: DocumentAgreement) -> float:
        kappas = (document.of(one).kappa for one in measures)
        return min((value for value in kappas if value is not None), default=float("inf"))

    return sorted(documents, key=lowest)


def _pair_agreement(annotators: tuple[str, str], of_document: dict[str, list[PairCount]]) -> PairAgreement:
    counts = [count for own in of_document.values() for count in own]
    of_kind: dict[Assistance, list[PairCount]] = defaultdict(list)
    for count in counts:
        of_kind[count.assistance].append(count)
    documents = [
        DocumentAgreement(
            **vars(_pool(own)),
            document=name,
            assistance=sorted({one.assistance for one in own}),
            shared_proposal=any(one.shared_proposal for one in own),
            times=pooled_times(one.times for one in own),
        )
        for name, own in of_document.items()
    ]
    pooled = _pool(counts)
    return PairAgreement(
        **vars(pooled),
        annotators=annotators,
        shared_proposals=sum(document.shared_proposal for document in documents),
        by_assistance={
            kind: _pool(of_kind[kind]) if len(of_kind) > 1 else pooled for kind in Assistance if kind in of_kind
        },
        by_document=worst_first(documents),
        times=pooled_times(document.times for document in documents),
    )


def _pool(counts: list[PairCount]) -> Comparison:
    tallies: dict[Measure, list[Tally]] = {measure: [] for measure in LABELS}
    for count in counts:
        tallies[count.measure].append(count.tally)
    return Comparison(*map(kappa, tallies, tallies.values()))
