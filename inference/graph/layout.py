"""Where the editor draws each node and edge, in pixels, earliest at the top. The browser supplies the words."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter

from inference.graph.order import Edge

Point = tuple[int, int]

NODE_WIDTH, NODE_HEIGHT = 150, 36
GAP_ACROSS, GAP_DOWN = 14, 21
ROW_HEIGHT = NODE_HEIGHT + GAP_DOWN
# Wider rows do not fit: two graphs stand side by side in a comparison, and one beside the text in the editor.
ROW_LENGTH, FOLDED_ROW_LENGTH = 2, 3
# Graphviz makes a hidden node wherever an edge crosses a row, and its time grows steeply with their number.
MAX_GRAPHVIZ_NODES = 700
_POINTS_PER_INCH = 72
_GRAPHVIZ = threading.Lock()


@dataclass(frozen=True)
class Layout:
    """The centre of each node, and each edge's cubic Bézier spline: a start, then three points a curve."""

    nodes: tuple[Point, ...]
    edges: tuple[tuple[Point, ...], ...]


def run_dot(source: str, output_format: str, engine: str = "dot") -> bytes:
    """Lay out and render DOT. Graphviz keeps global state, so threads take turns."""
    import pygraphviz

    with _GRAPHVIZ:
        return bytes(pygraphviz.AGraph(string=source).draw(format=output_format, prog=engine))


def time_steps(edges: tuple[Edge, ...]) -> list[list[int]]:
    """The segments that have an edge, in steps: each comes in the first step after all its predecessors.

    >>> time_steps(((0, 1), (2, 1), (1, 4)))
    [[0, 2], [1], [4]]
    """
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for earlier, later in edges:
        sorter.add(later, earlier)
    sorter.prepare()
    steps = []
    while ready := sorter.get_ready():
        steps.append(sorted(ready))
        sorter.done(*ready)
    return steps


@lru_cache(maxsize=64)
def lay_out(
    size: int, edges: tuple[Edge, ...], row_length: int = ROW_LENGTH, aside: frozenset[int] | None = None
) -> Layout:
    """Place `size` segments with bounded effort. Those with no edge are set apart, below the others.

    The edges between segments that are not `aside` are drawn straight; without it, those of a longest path.
    """
    depth = {segment: index for index, step in enumerate(time_steps(edges)) for segment in step}
    rows = _rows(edges, depth, row_length)
    row_of = {segment: index for index, row in enumerate(rows) for segment in row}
    lengths = {(earlier, later): row_of[later] - row_of[earlier] for earlier, later in edges}
    if edges and len(depth) + sum(lengths.values()) - len(edges) <= MAX_GRAPHVIZ_NODES:
        spine = _spine(edges, depth) if aside is None else set(filter(aside.isdisjoint, edges))
        centres, routes = _by_graphviz(lengths, spine)
    else:
        centres, routes = _on_grid(rows, top=0), {}
    loose = [segment for segment in range(size) if segment not in depth]
    top = max((y + ROW_HEIGHT for _, y in centres.values()), default=0)
    centres |= _on_grid([loose[start : start + row_length] for start in range(0, len(loose), row_length)], top)
    curves = (routes.get(edge) or _curve(centres[edge[0]], centres[edge[1]]) for edge in edges)
    return Layout(tuple(centres[segment] for segment in range(size)), tuple(curves))


def lay_out_runs(
    runs: list[list[int]], edges: tuple[Edge, ...], departing: Iterable[int]
) -> tuple[tuple[Edge, ...], Layout]:
    """Place each run of segments as one node. Gives the edges between runs, by index of run, and their layout."""
    run_of = {segment: index for index, run in enumerate(runs) for segment in run}
    links = tuple((run_of[earlier], run_of[later]) for earlier, later in edges if run_of[earlier] != run_of[later])
    return links, lay_out(len(runs), links, FOLDED_ROW_LENGTH, frozenset(run_of[one] for one in departing))


def _rows(edges: tuple[Edge, ...], depth: dict[int, int], row_length: int) -> list[list[int]]:
    """Short rows, filled from the bottom, so that a segment stands as near as it can to what it leads to."""
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for earlier, later in edges:
        sorter.add(earlier, later)
    sorter.prepare()
    rows: list[list[int]] = []
    ready: list[int] = []
    while ready := sorted([*ready, *sorter.get_ready()], key=lambda segment: (-depth[segment], -segment)):
        row, ready = ready[:row_length], ready[row_length:]
        rows.append(row)
        sorter.done(*row)
    return rows[::-1]


def _spine(edges: tuple[Edge, ...], depth: dict[int, int]) -> set[Edge]:
    """A longest path. Drawn straight, it makes the story easy to follow."""
    previous = {later: earlier for earlier, later in edges if depth[later] == depth[earlier] + 1}
    segment, spine = max(depth, key=depth.__getitem__), set()
    while segment in previous:
        spine.add((previous[segment], segment))
        segment = previous[segment]
    return spine


def _by_graphviz(lengths: dict[Edge, int], spine: set[Edge]) -> tuple[dict[int, Point], dict[Edge, tuple[Point, ...]]]:
    """Centres, and routes for the edges that cross a row. `lengths` counts each edge's rows."""
    source = (
        f"digraph {{ nodesep={GAP_ACROSS / _POINTS_PER_INCH:.3f} ranksep={GAP_DOWN / _POINTS_PER_INCH:.3f} "
        f'nslimit=10 edge [dir=none] node [shape=box fixedsize=true label="" '
        f"width={NODE_WIDTH / _POINTS_PER_INCH:.3f} height={NODE_HEIGHT / _POINTS_PER_INCH:.3f}] "
        + " ".join(f"{a}->{b} [minlen={rows} weight={3 if (a, b) in spine else 1}]" for (a, b), rows in lengths.items())
        + "}"
    )
    header, *lines = (line.split() for line in run_dot(source, "plain").decode().splitlines())
    middle, height = float(header[2]) / 2, float(header[3])

    def point(x: str, y: str) -> Point:
        return round((float(x) - middle) * _POINTS_PER_INCH), round((height - float(y)) * _POINTS_PER_INCH)

    centres = {int(line[1]): point(*line[2:4]) for line in lines if line[0] == "node"}
    splines = {(int(line[1]), int(line[2])): line[4:-2] for line in lines if line[0] == "edge"}
    # Between neighbouring rows, Graphviz's lines meet wide nodes at a glancing angle that hides the arrowhead.
    return centres, {edge: tuple(map(point, xy[::2], xy[1::2])) for edge, xy in splines.items() if lengths[edge] > 1}


def _on_grid(rows: list[list[int]], top: int) -> dict[int, Point]:
    middle = (max(map(len, rows), default=1) - 1) / 2
    return {
        segment: (round((place - middle) * (NODE_WIDTH + GAP_ACROSS)), top + NODE_HEIGHT // 2 + index * ROW_HEIGHT)
        for index, row in enumerate(rows)
        for place, segment in enumerate(row)
    }


def _curve(earlier: Point, later: Point) -> tuple[Point, ...]:
    """From the foot of one node to the head of another, bowing round the rows between them."""
    (from_x, from_y), (to_x, to_y) = earlier, later
    rows = round((to_y - from_y) / ROW_HEIGHT)
    if rows > 1:
        side = 1 if from_x + to_x >= 0 else -1
        from_x, to_x = from_x + side * NODE_WIDTH // 2, to_x + side * NODE_WIDTH // 2
        bow = side * (max(abs(from_x), abs(to_x)) + min(12 * rows, NODE_WIDTH // 2))
        return (from_x, from_y), (bow, from_y), (bow, to_y), (to_x, to_y)
    lean = max(-NODE_WIDTH // 3, min(NODE_WIDTH // 3, (to_x - from_x) // 3))
    start, end = (from_x + lean, from_y + NODE_HEIGHT // 2), (to_x - lean, to_y - NODE_HEIGHT // 2)
    return start, (start[0], start[1] + GAP_DOWN // 2), (end[0], end[1] - GAP_DOWN * 3 // 4), end
