"""Where the editor draws each node and edge, in pixels, earliest at the top. The browser supplies the words."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter

from inference.graph.order import Edge

Point = tuple[int, int]

NODE_WIDTH, NODE_HEIGHT = 184, 30
GAP_ACROSS, GAP_DOWN = 16, 22
# Wider rows do not fit beside the text.
ROW_LENGTH = 3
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
def lay_out(size: int, edges: tuple[Edge, ...]) -> Layout:
    """Place `size` segments with bounded effort. Those with no edge are set apart, below the others."""
    steps = time_steps(edges)
    depth = {segment: index for index, step in enumerate(steps) for segment in step}
    if edges and len(depth) + sum(depth[later] - depth[earlier] - 1 for earlier, later in edges) <= MAX_GRAPHVIZ_NODES:
        centres, curves = _by_graphviz(edges)
    else:
        centres = _in_rows(steps, top=0)
        curves = {edge: _curve(centres[edge[0]], centres[edge[1]]) for edge in edges}
    top = max((y + 2 * (NODE_HEIGHT + GAP_DOWN) for _, y in centres.values()), default=0)
    centres |= _in_rows([[segment for segment in range(size) if segment not in depth]], top)
    return Layout(tuple(centres[segment] for segment in range(size)), tuple(curves[edge] for edge in edges))


def _by_graphviz(edges: tuple[Edge, ...]) -> tuple[dict[int, Point], dict[Edge, tuple[Point, ...]]]:
    lengths = _staggered(edges)
    source = (
        f"digraph {{ nodesep={GAP_ACROSS / _POINTS_PER_INCH:.3f} ranksep={GAP_DOWN / _POINTS_PER_INCH:.3f} "
        f'nslimit=4 mclimit=0.5 edge [dir=none] node [shape=box fixedsize=true label="" '
        f"width={NODE_WIDTH / _POINTS_PER_INCH:.3f} height={NODE_HEIGHT / _POINTS_PER_INCH:.3f}] "
        + " ".join(f"{earlier}->{later} [minlen={lengths.get((earlier, later), 1)}]" for earlier, later in edges)
        + "}"
    )
    header, *lines = (line.split() for line in run_dot(source, "plain").decode().replace("\\\n", "").splitlines())
    middle, height = float(header[2]) / 2, float(header[3])

    def point(x: str, y: str) -> Point:
        return round((float(x) - middle) * _POINTS_PER_INCH), round((height - float(y)) * _POINTS_PER_INCH)

    centres = {int(line[1]): point(*line[2:4]) for line in lines if line[0] == "node"}
    routed = {
        (int(line[1]), int(line[2])): tuple(map(point, line[4:-2:2], line[5:-2:2]))
        for line in lines
        if line[0] == "edge"
    }
    # Between neighbouring rows, Graphviz's lines meet wide nodes at a glancing angle that hides the arrowhead.
    short = {edge for edge in edges if centres[edge[1]][1] - centres[edge[0]][1] < 1.5 * (NODE_HEIGHT + GAP_DOWN)}
    return centres, routed | {edge: _curve(centres[edge[0]], centres[edge[1]]) for edge in short}


def _staggered(edges: tuple[Edge, ...]) -> dict[Edge, int]:
    """Lengths, in rows, that fold a wide fan of loose ends (such as background to one event) into several rows."""
    touching: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges:
        for segment in edge:
            touching[segment].append(edge)
    lengths = {}
    for hub, spokes in touching.items():
        for end in (0, 1):
            fan = [edge for edge in spokes if edge[1 - end] == hub]
            loose = [edge for edge in fan if len(touching[edge[end]]) == 1]
            if len(fan) > ROW_LENGTH:
                # Reading order runs down the page on both sides of the hub.
                lengths |= {edge: 1 + place // 2 for place, edge in enumerate(loose if end else loose[::-1])}
    return lengths


def _in_rows(steps: list[list[int]], top: int) -> dict[int, Point]:
    rows = (step[start : start + ROW_LENGTH] for step in steps for start in range(0, len(step), ROW_LENGTH))
    return {
        segment: (round((place - (len(row) - 1) / 2) * (NODE_WIDTH + GAP_ACROSS)), top + y * (NODE_HEIGHT + GAP_DOWN))
        for y, row in enumerate(rows)
        for place, segment in enumerate(row)
    }


def _curve(earlier: Point, later: Point) -> tuple[Point, ...]:
    """From the foot of one node to the head of another, bowing round the rows between them."""
    (from_x, from_y), (to_x, to_y) = earlier, later
    rows = round((to_y - from_y) / (NODE_HEIGHT + GAP_DOWN))
    if rows > 1:
        side = 1 if from_x + to_x >= 0 else -1
        from_x, to_x = from_x + side * NODE_WIDTH // 2, to_x + side * NODE_WIDTH // 2
        bow = side * (max(abs(from_x), abs(to_x)) + min(16 * rows, NODE_WIDTH))
        return (from_x, from_y), (bow, from_y), (bow, to_y), (to_x, to_y)
    lean = max(-NODE_WIDTH // 3, min(NODE_WIDTH // 3, (to_x - from_x) // 3))
    start, end = (from_x + lean, from_y + NODE_HEIGHT // 2), (to_x - lean, to_y - NODE_HEIGHT // 2)
    return start, (start[0], start[1] + GAP_DOWN // 2), (end[0], end[1] - GAP_DOWN * 3 // 4), end
