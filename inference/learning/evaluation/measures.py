"""Counts of right and wrong, and the percentages that they give. Counts from several documents add up."""

from collections.abc import Sequence

import numpy as np

from inference.graph.annotation import Annotation
from inference.graph.matrices import relation_codes
from inference.graph.order import RELATIONS
from inference.text.clauses import find_candidates

Figures = dict[str, float | None]
# Pairs of clauses have a fourth relation: both lie in one segment.
EQUAL = len(RELATIONS)
CLASSES = (*(relation.value for relation in RELATIONS), "equal")
# Pairs of clauses are counted over this many at the start of a document, which bounds the memory.
MAX_CLAUSES = 2_000


def boundary_counts(reference: Sequence[int], proposed: Sequence[int]) -> np.ndarray:
    """Shared cuts, proposed cuts, reference cuts."""
    return np.array([len(set(reference) & set(proposed)), len(proposed), len(reference)])


def boundary_figures(counts: np.ndarray) -> Figures:
    """
    >>> boundary_figures(np.array([3, 4, 6]))
    {'precision': 75.0, 'recall': 50.0, 'f': 60.0}
    """
    shared, proposed, reference = counts
    f_score = percent(2 * shared, proposed + reference)
    return {"precision": percent(shared, proposed), "recall": percent(shared, reference), "f": f_score}


def confusion(reference: np.ndarray, proposed: np.ndarray) -> np.ndarray:
    """From two square arrays of relation codes: how many pairs i < j have each reference and proposed class."""
    cells = (reference * len(CLASSES) + proposed)[~np.tri(len(reference), dtype=bool)]
    return np.bincount(cells, minlength=len(CLASSES) ** 2).reshape(len(CLASSES), -1)


def relation_figures(counts: np.ndarray) -> Figures:
    right, true, said = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    seen = true + said > 0
    return {
        "accuracy": percent(right.sum(), counts.sum()),
        "macro_f": percent((2 * right[seen] / (true + said)[seen]).sum(), seen.sum()),
        **{f"recall_{name}": percent(right[code], true[code]) for code, name in enumerate(CLASSES[:EQUAL])},
    }


def clause_starts(reference: Annotation) -> list[int]:
    """Where a document's clauses begin: at its start, its candidates and the reference's cuts."""
    return sorted({0, *find_candidates(reference.text), *reference.cuts})[:MAX_CLAUSES]


def clause_codes(annotation: Annotation, starts: Sequence[int]) -> np.ndarray:
    """How the clauses that begin at `starts` stand to each other: as their segments do, or equal."""
    codes = relation_codes(annotation.order)
    np.fill_diagonal(codes, EQUAL)
    segments = [annotation.index_at(start) for start in starts]
    return codes[np.ix_(segments, segments)]


def calibration_counts(chances: np.ndarray, came_true: np.ndarray) -> np.ndarray:
    """For each tenth of the probability scale: how many more came true than expected, and how many there were."""
    tenths = np.minimum(chances * 10, 9).astype(int)
    return np.array([np.bincount(tenths, came_true - chances, 10), np.bincount(tenths, minlength=10)])


def calibration_error(counts: np.ndarray) -> float | None:
    """The mean gap between a probability and how often such a probability comes true.

    >>> calibration_error(calibration_counts(np.array([0.75, 0.75, 0.0, 1.0]), np.array([1, 0, 0, 1])))
    12.5
    """
    return percent(np.abs(counts[0]).sum(), counts[1].sum())


def percent(part: float, whole: float) -> float | None:
    return round(100 * float(part) / float(whole), 1) if whole else None
