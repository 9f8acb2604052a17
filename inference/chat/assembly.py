"""From a model's answers, one for each window, to one valid annotation."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from inference.chat.answers import Answer
from inference.chat.windows import Window
from inference.decoding import decode
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.matrices import BACKWARD, FORWARD, NULL
from inference.graph.order import Edge, Relation
from inference.graph.times import Distance, Time, parse_time
from inference.proposing.proposer import DECODING_SECONDS, NOT_COMPARED, Proposer, pair_chances

# The weight of a pair that the answers are silent on, beside 1 for one that they state.
_LEANING = 0.001


class Answered(NamedTuple):
    window: Window
    answer: Answer

    def clause(self, number: int) -> int:
        """The index in the whole text of the clause that this window gave a number."""
        return self.window.shown[number - 1]

    @property
    def central(self) -> int | None:
        return None if self.answer.central is None else self.clause(self.answer.central)


def central_clause(parts: Sequence[Answered]) -> int | None:
    """The first window that names a central event decides it."""
    return next((part.central for part in parts if part.central is not None), None)


def assemble(
    text: str, starts: Sequence[int], parts: Sequence[Answered], cuts: Sequence[int] | None, fallback: Proposer | None
) -> tuple[Annotation, list[str]]:
    """The annotation, and a sentence for each kind of fault that had to be mended.

    Given `cuts`, the answers' own are ignored. `fallback` orders what they are silent on, or else reading order does.
    """
    if cuts is None:
        opened = ((part.clause(start.clause), part.window) for part in parts for start in part.answer.segments)
        cuts = [starts[clause] for clause, window in opened if clause in window.own]
    cut = Annotation.from_cuts(text, cuts)
    holders = [cut.index_at(start) for start in starts]
    repairs: list[str] = []
    edges = _ordered(cut, holders, parts, fallback, repairs)
    central = central_clause(parts)
    times = _times(holders, parts, repairs)
    return cut.with_edges(edges).with_times(times, None if central is None else holders[central]), repairs


def _stated(holders: Sequence[int], parts: Sequence[Answered]) -> Iterator[Edge]:
    for part in parts:
        for chain in part.answer.order:
            for earlier, later in pairwise(map(part.clause, chain)):
                # The order among clauses that were only shown as context is an earlier window's to say.
                if holders[earlier] != holders[later] and max(earlier, later) in part.window.own:
                    yield holders[earlier], holders[later]


def _ordered(
    cut: Annotation, holders: Sequence[int], parts: Sequence[Answered], fallback: Proposer | None, repairs: list[str]
) -> Sequence[Edge]:
    """The valid graph that keeps most of what the answers say: a stated edge counts for more than an implied one."""
    size, edges = len(cut.segments), sorted(set(_stated(holders, parts)))
    if size < 2:
        return ()
    stated = np.zeros((size, size), bool)
    stated[tuple(np.array(edges, int).reshape(-1, 2).T)] = True
    steps = shortest_path(csr_array(stated), unweighted=True).astype(np.float32)
    np.fill_diagonal(steps, np.inf)
    reaches, has_edge = np.isfinite(steps), (stated | stated.T).any(axis=0)
    together = np.zeros_like(stated)
    for part in parts:
        shown = sorted({holders[clause] for clause in part.window.shown})
        together[np.ix_(shown, shown)] = True
    in_cycle, unrelated = reaches & reaches.T, ~reaches & ~reaches.T
    silent = np.triu(unrelated & ~(together & np.outer(has_edge, has_edge)), 1)
    if in_cycle.any():
        repairs.append("Its order had a cycle, which the decoder broke.")
    if not has_edge.all():
        repairs.append(
            f"It left {size - has_edge.sum():,} of {size:,} segments out of the order; the decoder placed them."
        )
    if not in_cycle.any() and not silent.any():
        return edges
    scores = np.zeros((size, size, 3), np.float32)
    scores[..., FORWARD] = np.where(in_cycle, steps**-2, reaches)
    scores[..., BACKWARD], scores[..., NULL] = scores[..., FORWARD].T, unrelated
    if silent.any():
        scores[silent] = _LEANING * np.asarray(pair_chances(fallback, cut)[silent] if fallback else NOT_COMPARED)
    # Fixed, so that they stand even where a long text leaves the decoder no time to find the best graph.
    undisputed = {edge: Relation.FORWARD for edge in edges if not in_cycle[edge]}
    return decode(scores, fixed=undisputed, time_limit=DECODING_SECONDS).edges


def _times(holders: Sequence[int], parts: Sequence[Answered], repairs: list[str]) -> dict[int, Time]:
    times: dict[int, Time] = {}
    central, dropped = central_clause(parts), 0
    for part in parts:
        same_origin = central is not None and (part.central is None or holders[part.central] == holders[central])
        for start in part.answer.segments:
            if not start.time or (clause := part.clause(start.clause)) not in part.window.own:
                continue
            time = _time(start.time)
            if time is None or (isinstance(time, Distance) and not same_origin):
                dropped += 1
            else:
                times.setdefault(holders[clause], time)
    if dropped:
        repairs.append(f"{dropped:,} of its times could not be used.")
    return times


def _time(written: str) -> Time | None:
    try:
        return parse_time(written.strip().upper().replace("−", "-"))
    except InputError:
        return None
