"""The three kappas of two annotations of one text."""

from collections.abc import Iterable
from dataclasses import dataclass

from inference.agreement.items import Measure
from inference.agreement.statistics import Kappa, kappa
from inference.agreement.tables import tally
from inference.errors import InputError
from inference.graph.annotation import Annotation


@dataclass(frozen=True)
class Comparison:
    boundary: Kappa
    order: Kappa
    clause: Kappa

    def of(self, measure: Measure) -> Kappa:
        return getattr(self, measure)


def compare(first: Annotation, second: Annotation, candidates: Iterable[int] | None = None) -> Comparison:
    """Agreement on cuts, on the order of shared segments, and on the order of clauses.

    `candidates` are the offsets where a clause starts. If they are left out, the clause finder supplies them.

    >>> text = "She fell after she fainted. She got up."
    >>> one = Annotation.from_cuts(text, [9, 28], [(1, 0), (0, 2)])
    >>> other = Annotation.from_cuts(text, [9, 28], [(1, 0), (0, 2), (1, 2)])
    >>> compare(one, other, candidates=[9, 28]).order.kappa
    1.0
    """
    if first.text != second.text:
        raise InputError("only two annotations of the same text can be compared")
    offsets = candidates_for(first.text, candidates)
    return Comparison(*(kappa(measure, [tally(measure, first, second, offsets)]) for measure in Measure))


def candidates_for(text: str, stored: Iterable[int] | None) -> tuple[int, ...]:
    if stored is not None:
        return tuple(stored)
    from inference.text.clauses import find_candidates

    return find_candidates(text)
