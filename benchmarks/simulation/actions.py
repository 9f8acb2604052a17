"""The editor's actions and their gestures: each click, double-click, drag or key is one, selections included."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from inference.graph.annotation import Annotation
from inference.graph.operations import Operation
from inference.graph.order import bit_set, members


class Action(NamedTuple):
    """One edit: one entry in the undo history."""

    operation: Operation
    gestures: int


def selecting(segments: Sequence[int]) -> int:
    """A click for each segment, but a click and a Shift-click for the longest run in reading order.

    >>> selecting([4]), selecting([4, 5, 6, 7]), selecting([1, 4, 5, 6, 7])
    (1, 2, 3)
    """
    return len(segments) - max(max(map(len, _runs(segments))) - 2, 0)


def recutting(current: Annotation, target: Annotation) -> list[Action]:
    """A gesture for each cut and each join, or a selection and J for a run of joins. Joins go first, from the top."""
    actions = []
    spare = [index + 1 for index, cut in enumerate(current.cuts) if cut not in target.cuts]
    for run in _runs(spare):
        joins = [{"type": "merge", "offset": current.segments[index].start} for index in run]
        grouped = Action({"type": "group", "operations": joins}, selecting([run[0] - 1, *run]) + 1)
        actions += [grouped] if len(run) >= grouped.gestures else [Action(join, 1) for join in joins]
    return actions + [Action({"type": "split", "offset": cut}, 1) for cut in target.cuts if cut not in current.cuts]


class Reordering:
    """The actions that are worth trying on the way to `target`, from any order of its segments."""

    def __init__(self, target: Annotation) -> None:
        self.target = target
        self.starts = [segment.start for segment in target.segments]
        self.size = len(self.starts)
        self.later = target.order.later
        self.earlier = [bit_set(target.order.predecessors(index)) for index in range(self.size)]
        self.blocks = self._blocks()

    def differences(self, current: Annotation) -> list[int]:
        """For each segment, the bit set of those to which it does not yet stand as it should."""
        wrong = [have ^ want for have, want in zip(current.order.later, self.later, strict=True)]
        for segment, others in enumerate(tuple(wrong)):
            for other in members(others):
                wrong[other] |= 1 << segment
        return wrong

    def actions(self, current: Annotation) -> Iterator[Action]:
        wrong = self.differences(current)
        redrawn = {end for edge in set(current.edges) ^ set(self.target.edges) for end in edge}
        for block in self.blocks:
            # A block that is worth selecting begins and ends where an edge is wrong.
            if not redrawn.issuperset((block[0], block[-1])):
                continue
            inside = bit_set(block)
            if all(wrong[segment] & ~inside and not wrong[segment] & inside for segment in block):
                yield from self._moves(current, block)
            elif wrong[block[0]] & inside and wrong[block[-1]] & inside:
                yield from self._arrangements(block)
        for earlier, later in self.target.edges:
            if current.relation(earlier, later) == "null":
                yield Action({"type": "connect", "earlier": self.starts[earlier], "later": self.starts[later]}, 1)
        for earlier, later in current.edges:
            if not self.target.order.precedes(earlier, later):
                ends = self.starts[earlier], self.starts[later]
                yield Action({"type": "disconnect", "earlier": ends[0], "later": ends[1]}, 1)
                # Click the edge, then U or O.
                for relation in ("null", "forward"):
                    yield Action({"type": "relate", "segment": ends[1], "other": ends[0], "relation": relation}, 2)

    def _moves(self, current: Annotation, block: tuple[int, ...]) -> Iterator[Action]:
        """One segment is dragged as it is; several are selected first."""
        gestures = 1 if len(block) == 1 else selecting(block) + 1
        move = {"type": "move", "segments": [self.starts[segment] for segment in block]}
        before, after = self._neighbours(block)
        beside = {b for a, b in self.target.edges if a in before} | {a for a, b in self.target.edges if b in after}
        further_before, further_after = self._neighbours([*block, *before])[0], self._neighbours([*block, *after])[1]
        places = {
            "after": before | further_before,
            "before": after | further_after,
            "background": after,
            "same_time": beside.difference(block),
        }
        for placement, anchors in places.items():
            for anchor in anchors:
                yield Action(move | {"placement": placement, "anchor": self.starts[anchor]}, gestures)
        for anchor, until in product(before, after):
            if current.order.precedes(anchor, until):
                # A drop on a drawn edge; otherwise select, W, and click the two.
                cost = gestures if (anchor, until) in current.edges else selecting(block) + 3
                ends = {"anchor": self.starts[anchor], "until": self.starts[until]}
                yield Action(move | {"placement": "between"} | ends, cost)

    def _arrangements(self, block: tuple[int, ...]) -> Iterator[Action]:
        """Select, then C to chain, or S for the same time as the one selected first."""
        starts, gestures = [self.starts[segment] for segment in block], selecting(block) + 1
        yield Action({"type": "chain", "segments": starts}, gestures)
        if not any(self.later[segment] & bit_set(block) for segment in block):
            move = {"type": "move", "placement": "same_time", "anchor": starts[0]}
            yield Action({"type": "group", "operations": [move | {"segments": [one]} for one in starts[1:]]}, gestures)

    def _neighbours(self, block: Sequence[int]) -> tuple[set[int], set[int]]:
        crossing = [(earlier, later) for earlier, later in self.target.edges if (earlier in block) != (later in block)]
        return {a for a, b in crossing if b in block}, {b for a, b in crossing if a in block}

    def _blocks(self) -> list[tuple[int, ...]]:
        """Sets that can move as one, as all their members stand alike to the rest. Runs in text or in time."""
        in_time = sorted(range(self.size), key=lambda index: (self.earlier[index].bit_count(), self.later[index]))
        runs = {
            tuple(sorted(sequence[start:end]))
            for sequence in (range(self.size), in_time)
            for start in range(self.size)
            for end in range(start + 1, self.size + 1)
        }
        return sorted(run for run in runs if self._stand_alike(run))

    def _stand_alike(self, block: tuple[int, ...]) -> bool:
        outside = ~bit_set(block)
        return len({(self.earlier[segment] & outside, self.later[segment] & outside) for segment in block}) == 1


def _runs(segments: Sequence[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for segment in segments:
        if runs and runs[-1][-1] == segment - 1:
            runs[-1].append(segment)
        else:
            runs.append([segment])
    return runs
