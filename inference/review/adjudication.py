"""The differences that an adjudicator has still to settle, as questions for the editor's review.

They are worked out from the draft as it stands, so the adjudicator can mix answers with ordinary edits, and undo
either. A pin marks what is settled, and no answer undoes one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from inference.agreement.differences import causes, disputed_cuts, in_words, relations_over
from inference.corpus import Layers
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.edits import lift_out
from inference.graph.growth import Wish, grow
from inference.graph.matrices import FORWARD, NULL, from_matrix, relation_codes, to_matrix
from inference.graph.order import Order
from inference.graph.questions import Choice, Question, Review
from inference.review.boundaries import cutting_choice
from inference.review.wording import listed, nearest, shown_edges

MAX_CUT_QUESTIONS = 30
MAX_ORDER_QUESTIONS = 40
# Each answer about order holds a whole graph, so the longer the document, the fewer are worked out at a time.
SEGMENTS_AT_A_TIME = 2_000
ANSWER_KEYS = "123456789"
KEEP_KEY = "0"


def open_differences(draft: Draft, annotations: Mapping[str, Annotation], layers: Layers = Layers.BOTH) -> Review:
    """`annotations` are by annotator. Cuts come first, since a cut changes more pairs than a segment's place can."""
    if not annotations:
        return Review([])
    cuts, placements = [], []
    most = min(max(SEGMENTS_AT_A_TIME // max(len(draft.annotation.segments), 1), 1), MAX_ORDER_QUESTIONS)
    if layers != Layers.ORDER:
        cuts = list(islice(_cut_questions(draft, annotations), MAX_CUT_QUESTIONS + 1))
    if layers != Layers.SEGMENTS and len(cuts) <= MAX_CUT_QUESTIONS:
        placements = list(islice(_OrderDispute(draft, annotations).questions(), most + 1))
    more = len(cuts) > MAX_CUT_QUESTIONS or len(placements) > most
    return Review(cuts[:MAX_CUT_QUESTIONS] + placements[:most], more)


def _cut_questions(draft: Draft, annotations: Mapping[str, Annotation]) -> Iterator[Question]:
    """Heaviest first."""
    cuts = {name: set(annotation.cuts) for name, annotation in annotations.items()}
    codes = {name: relation_codes(annotation.order) for name, annotation in annotations.items()}

    def weight(offset: int) -> int:
        """A cut makes a pair with every segment, and matters more the further apart it lets its two sides go."""
        sides = ((codes[name], annotations[name].index_at(offset)) for name in annotations if offset in cuts[name])
        apart = max(int((table[second] != table[second - 1]).sum()) for table, second in sides)
        return len(draft.annotation.segments) + apart

    settled = draft.pins.cuts | draft.pins.joins
    weights = {offset: weight(offset) for offset in disputed_cuts(list(annotations.values())) if offset not in settled}
    for offset in sorted(weights, key=lambda offset: -weights[offset]):
        cutters = [name for name in annotations if offset in cuts[name]]
        others = [name for name in annotations if name not in cutters]
        choices = (
            cutting_choice(draft, ANSWER_KEYS[0], f"Cut, as {in_words(cutters)} did", {offset: True}),
            cutting_choice(draft, ANSWER_KEYS[1], f"No cut, as {in_words(others)} had it", {offset: False}),
        )
        yield Question("Does a new segment start here?", choices, weights[offset], offset=offset, boundaries=(offset,))


class _OrderDispute:
    """The draft's pairs, sorted into those still open and those that every answer must leave as they are."""

    def __init__(self, draft: Draft, annotations: Mapping[str, Annotation]) -> None:
        self.current = current = draft.annotation
        self.starts = [segment.start for segment in current.segments]
        self.views = {name: relations_over(current, annotation) for name, annotation in annotations.items()}
        # An annotator has a say only on the segments that they began in the same place.
        self.has = {
            name: np.isin(self.starts, [segment.start for segment in annotation.segments])
            for name, annotation in annotations.items()
        }
        drawn = relation_codes(current.order)
        first_view = next(iter(self.views.values()))
        objected, split = np.zeros((2, *drawn.shape), dtype=bool)
        for name, view in self.views.items():
            objected |= np.outer(self.has[name], self.has[name]) & (view != drawn)
            split |= view != first_view
        common = np.logical_and.reduce(list(self.has.values()))
        # What only some had a say on stays undecided even if it is drawn their way, or it would block the others'
        # answers. Where all agree and the draft differs, the adjudicator has overruled them.
        undecided = ~_pinned(draft) & (split | ~np.outer(common, common))
        self.open = undecided & objected
        self.ordered = _closed(~undecided & (drawn == FORWARD))
        self.unordered = ~undecided & (drawn == NULL)
        self.drawn = drawn == FORWARD
        self.open &= ~(self.ordered | self.ordered.T)

    def questions(self) -> Iterator[Question]:
        for segment, partners in causes(self.open):
            answers: dict[Order, list[str]] = defaultdict(list)
            for name, view in self.views.items():
                own = [other for other in partners if self.has[name][segment] and self.has[name][other]]
                if own:
                    wishes = [(segment, other, int(view[segment, other])) for other in own]
                    answers[self._granting(wishes, segment)].append(name)
            # Earlier answers may have left this one no freedom.
            if answers.keys() != {self.current.order}:
                yield self._question(segment, partners, answers)

    def _granting(self, wishes: list[Wish], segment: int) -> Order:
        """Order that is drawn but not settled stays for as long as the wishes for `segment` allow.

        A few edges imply nearly all of it, so they are tried first, and single pairs only where they were refused.
        """
        edges = (*lift_out(self.current.order, [segment]).reduction(), *self.current.edges)
        kept = to_matrix(grow(self.ordered, self.unordered, chain(wishes, ((*edge, FORWARD) for edge in edges))))
        lost = np.argwhere(self.drawn & ~kept & ~kept.T).tolist()
        return grow(kept, self.unordered, chain(wishes, ((first, second, FORWARD) for first, second in lost)))

    def _question(self, segment: int, partners: list[int], answers: dict[Order, list[str]]) -> Question:
        ranked = sorted(answers.items(), key=lambda answer: -len(answer[1]))
        choices = [
            self._choice(key, f"As {in_words(names)}", order, segment, partners)
            for key, (order, names) in zip(ANSWER_KEYS, ranked, strict=False)
        ]
        if not any(choice.current for choice in choices):
            choices.append(self._choice(KEEP_KEY, "Leave it", self.current.order, segment, partners))
        affected = "1 pair" if len(partners) == 1 else f"{len(partners)} pairs"
        return Question(
            prompt=f"Where does {segment + 1} belong? It affects {affected}.",
            choices=tuple(choices),
            weight=len(partners),
            segments=(self.starts[segment],),
        )

    def _choice(self, key: str, source: str, order: Order, segment: int, partners: list[int]) -> Choice:
        result = self.current.with_edges(order.reduction())
        operation = {
            "type": "settle",
            "segment": self.starts[segment],
            "others": [self.starts[other] for other in partners],
            "edges": [[self.starts[earlier], self.starts[later]] for earlier, later in result.edges],
        }
        after = nearest((earlier for earlier, later in result.edges if later == segment), segment)
        before = nearest((later for earlier, later in result.edges if earlier == segment), segment)
        sides = (
            f"{side} {listed(result, others)}" for side, others in (("after", after), ("before", before)) if others
        )
        label = f"{source}: {', '.join(sides) or 'unordered'}"
        edges = shown_edges(result, after, segment, segment, before)
        return Choice(key, label, operation, order == self.current.order, edges)


def _pinned(draft: Draft) -> NDArray[np.bool_]:
    pinned = np.eye(len(draft.annotation.segments), dtype=bool)
    for first, second in draft.pins.fixed_relations(draft.annotation):
        pinned[first, second] = pinned[second, first] = True
    return pinned


def _closed(edges: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The transitive closure. Nearly all of it is there already, so the reduction is a short way to say it."""
    return to_matrix(Order.from_edges(len(edges), from_matrix(edges).reduction()))
