"""Two annotations side by side, as the figures that their templates need."""

from typing import Any

from annotator.agreement import differing_times
from annotator.agreement.comparison import TwoSides
from inference.agreement.contrast import Contrast, Side
from inference.graph.layout import NODE_HEIGHT, NODE_WIDTH, lay_out
from inference.text.direction import direction_of

MARGIN = 4
# A wider graph gets narrower boxes first, down to half, since shrinking it whole would make its words too small.
PANE_WIDTH = 360


def panes(found: TwoSides) -> dict[str, Any]:
    """The context of `agreement/sides.html`: the marked text, and the two graphs."""
    contrast, text = found.contrast, found.work[0].document.text
    misplaced = contrast.misplaced if found.has_order else []
    blamed = {one.start for one in misplaced}
    return {
        "found": found,
        "pieces": [(piece, text[piece.start : piece.end], piece.start in blamed) for piece in contrast.pieces],
        "differing_cuts": sum(not all(piece.cut_by) for piece in contrast.pieces),
        "misplaced": [(one, text[one.start : contrast.piece_at(one.start).end]) for one in misplaced],
        "differing_times": differing_times.between(found),
        "graphs": [
            (row, name, drawing(side, contrast) if found.has_order else None)
            for row, name, side in zip(found.work, found.annotators, contrast.sides, strict=True)
        ],
    }


def drawing(side: Side, contrast: Contrast) -> dict[str, Any]:
    annotation = side.annotation
    layout = lay_out(len(annotation.segments), annotation.edges)
    points = [*layout.nodes, *(point for curve in layout.edges for point in curve)] or [(0, 0)]
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) - NODE_WIDTH // 2 - MARGIN, min(ys) - NODE_HEIGHT // 2 - MARGIN
    width = max(xs) - left + NODE_WIDTH // 2 + MARGIN
    squeeze = min(max(PANE_WIDTH / width, 0.5), 1)
    shared = set.intersection(*(set(each.annotation.segments) for each in contrast.sides))
    blamed, own_edges = {one.start for one in contrast.misplaced}, set(side.own_edges)
    nodes = [
        {
            "x": round((x - left - NODE_WIDTH // 2) * squeeze),
            "y": y - top - NODE_HEIGHT // 2,
            "piece": segment.start,
            "label": side.labels[index],
            "words": annotation.segment_text(index)[:200],
            "recut": segment not in shared,
            "misplaced": segment.start in blamed,
        }
        for index, (segment, (x, y)) in enumerate(zip(annotation.segments, layout.nodes, strict=True))
    ]
    edges = []
    for edge, curve in zip(annotation.edges, layout.edges, strict=True):
        start, *rest = (f"{round((x - left) * squeeze)},{y - top}" for x, y in curve)
        edges.append({"path": f"M{start} C{' '.join(rest)}", "own": edge in own_edges})
    return {
        "width": round(width * squeeze),
        "height": max(ys) - top + NODE_HEIGHT // 2 + MARGIN,
        "node_width": round(NODE_WIDTH * squeeze),
        "node_height": NODE_HEIGHT,
        "direction": direction_of(annotation.text),
        "nodes": nodes,
        "edges": edges,
    }
