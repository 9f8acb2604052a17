"""Resuming an adjudication after the annotators' work has changed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inference.agreement.differences import common_ground, disputed_cuts, relations_over
from inference.graph import edits
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.growth import grow
from inference.graph.matrices import FORWARD, NULL, to_matrix
from inference.graph.order import RELATIONS
from inference.graph.pins import PairPin, Pins


def keep_answers(earlier: Draft, annotations: Sequence[Annotation]) -> Draft:
    """What `annotations` agree on, with the notes of `earlier` and its answers on cuts and pairs still in dispute.

    >>> one, other = Annotation.from_cuts("a b c", [2, 4]), Annotation.from_cuts("a b c", [2])
    >>> answered = Draft(one, Pins(cuts=frozenset([4])))
    >>> keep_answers(answered, [one, other]).annotation.cuts, keep_answers(answered, [other, other]).annotation.cuts
    ((2, 4), (2,))
    """
    disputed = frozenset(disputed_cuts(annotations))
    cuts, joins = earlier.pins.cuts & disputed, earlier.pins.joins & disputed
    annotation = common_ground(annotations)
    for offset in sorted(cuts):
        annotation = edits.split(annotation, offset)

    views = np.array([relations_over(annotation, each) for each in annotations])
    differing = (views != views[0]).any(axis=0)
    index = {segment.start: number for number, segment in enumerate(annotation.segments)}
    answers: dict[PairPin, tuple[int, int, int]] = {
        pin: (index[pin.first], index[pin.second], RELATIONS.index(pin.relation))
        for pin in sorted(earlier.pins.pairs)
        if pin.first in index and pin.second in index and differing[index[pin.first], index[pin.second]]
    }
    if answers:
        drawn = [(a, b, FORWARD) for a, b in np.argwhere(to_matrix(annotation.order)).tolist()]
        order = grow((views == FORWARD).all(axis=0), (views == NULL).all(axis=0), [*answers.values(), *drawn])
        annotation = annotation.with_edges(order.reduction())
    return replace(earlier, annotation=annotation, pins=Pins(cuts, joins, frozenset(answers)).true_of(annotation))
