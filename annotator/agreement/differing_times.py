"""Where two people's times on one document differ, for the comparison page and its API."""

from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.agreement.comparison import TwoSides
from inference.agreement.contrast import Piece
from inference.agreement.times import Match, central_start, have_same_central, time_pairs
from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.time_wording import describe_both_ways


class DifferingTime(NamedTuple):
    """`times` are in words, as each annotator has them."""

    label: str
    start: int
    words: str
    times: list[str]
    match: Match


@dataclass(frozen=True)
class DifferingTimes:
    segments: list[DifferingTime] = field(default_factory=list)
    # Where each annotator has the central event, if the two differ.
    centrals: list[Piece | None] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.segments) + bool(self.centrals)


def between(found: TwoSides) -> DifferingTimes:
    graphs = [row.graph for row in found.work]
    if not (found.work[0].project.times and found.has_order and all(graph.has_times for graph in graphs)):
        return DifferingTimes()
    pieces = {piece.start: piece for piece in found.contrast.pieces}
    segments = [
        DifferingTime(
            pieces[start].label,
            start,
            graphs[0].text[start : pieces[start].end],
            [_in_words(graph, start) for graph in graphs],
            match,
        )
        for start, _, match in time_pairs(*graphs)
        if match != Match.SAME
    ]
    starts = [] if have_same_central(*graphs) else map(central_start, graphs)
    return DifferingTimes(segments, [None if start is None else pieces[start] for start in starts])


def _in_words(graph: Annotation, start: int) -> str:
    index = graph.index_at(start)
    return describe_both_ways(graph.times[index], central_date(graph), central=index == graph.central)
