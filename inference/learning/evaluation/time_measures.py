"""Whether a proposal's times are the reference's."""

from datetime import datetime

import numpy as np

from inference.graph.annotation import Annotation
from inference.graph.times import Date, Distance, Time

_MONTH_LENGTH = len("2014-03")
_TOLERANCE = 0.1


def time_counts(reference: Annotation, proposed: Annotation) -> np.ndarray:
    """For two annotations that are cut alike: of the segments that should have a time, how many there are, how many
    have one and how many have it right; of the others but the central event, how many there are and how many have one.
    """
    counts = np.zeros(5, int)
    if reference.central is None:
        return counts
    origin, is_same_origin = proposed.times[reference.central], proposed.central == reference.central
    for index, (wanted, given) in enumerate(zip(reference.times, proposed.times, strict=True)):
        if wanted is not None:
            counts[:3] += [1, given is not None, given is not None and is_right(wanted, given, origin, is_same_origin)]
        elif index != reference.central:
            counts[3:] += [1, given is not None]
    return counts


def is_right(wanted: Time, given: Time, origin: Time | None, is_same_origin: bool) -> bool:
    """`origin` is the time that the proposal gives to the reference's central event.

    Dates agree as far as both go, and the proposal's is no coarser than the reference's month, or year. Distances
    agree within a tenth, or half of the reference's unit.
    """
    if isinstance(wanted, Date):
        shorter, longer = sorted((str(wanted), str(given)), key=len)
        return len(str(given)) >= min(len(str(wanted)), _MONTH_LENGTH) and longer.startswith(shorter)
    if isinstance(given, Distance):
        days = given.days - (origin.days if isinstance(origin, Distance) and not is_same_origin else 0)
    elif isinstance(origin, Date):
        days = (_middle(given) - _middle(origin)).total_seconds() / 86_400
    else:
        return False
    return abs(days - wanted.days) <= max(abs(wanted.days) * _TOLERANCE, wanted.unit.days / 2)


def _middle(date: Date) -> datetime:
    """A year counts as 15 July, and a month as its 15th."""
    return datetime.fromisoformat(str(date) + "-07-15"[len(str(date)) - 4 :])
