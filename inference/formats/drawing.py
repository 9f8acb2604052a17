"""An annotation as a picture, with earlier segments above later ones."""

import textwrap
from typing import Literal

import graphviz

from inference.errors import InputError
from inference.formats.plumbing.markup import xml_safe
from inference.graph.annotation import Annotation
from inference.graph.layout import run_dot, time_steps
from inference.graph.order import Edge
from inference.text.direction import Direction, direction_of, embedded

PictureFormat = Literal["dot", "svg", "pdf", "png"]
MEDIA_TYPES = {"dot": "text/vnd.graphviz", "svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}

_LINE_CHARACTERS = 38
_LINES = 4
# Graphviz adds a hidden node wherever an edge passes a row, and its time grows much faster than their number.
_MAX_CURVED_NODES = 300
_MAX_ROUTED_NODES = 2_000
_MAX_EDGES = 20_000
# Points between the centres of boxes that are placed without Graphviz.
_COLUMN, _ROW = 320, 100
# At 96 dots to the inch this keeps a PNG within 25 million pixels, and a PDF within the largest page.
_MAX_INCHES = {"png": "52,52", "pdf": "199,199"}


def draw(annotation: Annotation, format: PictureFormat = "svg", *, title: str = "", closure: bool = False) -> bytes:
    """Draw the segments, numbered from 1. Larger graphs get straight edges, and the largest a plain grid.

    >>> b"0 -> 1" in draw(Annotation("One. Two.", [(0, 4), (5, 9)], [(0, 1)]), "dot")
    True
    """
    if format not in MEDIA_TYPES:
        raise InputError(f"“{format}” is not a format that can be drawn; they are {', '.join(MEDIA_TYPES)}")
    edges = annotation.order.closure() if closure else list(annotation.edges)
    graph = _graph(annotation, edges, title)
    if format == "dot":
        return graph.source.encode()
    if len(edges) > _MAX_EDGES:
        raise InputError(f"the graph has {len(edges):,} edges, and at most {_MAX_EDGES:,} can be drawn; take it as DOT")
    steps = time_steps(annotation.edges)
    rows = {segment: row for row, step in enumerate(steps) for segment in step}
    unordered = [segment for segment in range(len(annotation.segments)) if segment not in rows]
    effort = len(annotation.segments) + sum(rows[later] - rows[earlier] for earlier, later in edges)
    if effort > _MAX_CURVED_NODES:
        graph.attr(splines="line", nslimit="1", nslimit1="1", mclimit="0.1")
    if effort > _MAX_ROUTED_NODES:
        _place_on_grid(graph, [*steps, unordered])
    if format in _MAX_INCHES:
        graph.attr(size=_MAX_INCHES[format])
    return run_dot(graph.source, format, "nop" if effort > _MAX_ROUTED_NODES else "dot")


def _graph(annotation: Annotation, edges: list[Edge], title: str) -> graphviz.Digraph:
    graph = graphviz.Digraph(
        "TDAG",
        graph_attr={"fontname": "Helvetica", "labelloc": "t", "pad": "0.2", "ranksep": "0.35"},
        node_attr={
            "shape": "box",
            "style": "rounded,filled",
            "fillcolor": "#f3f6fa",
            "color": "#6b7a90",
            "fontname": "Helvetica",
            "fontsize": "11",
            "margin": "0.15,0.08",
        },
        edge_attr={"color": "#44506a", "arrowsize": "0.7"},
    )
    if title:
        graph.attr(label=_label(title, 80, direction_of(title)))
    direction = direction_of(annotation.text)
    for index in range(len(annotation.segments)):
        graph.node(str(index), _label(f"{index + 1}. {annotation.segment_text(index)}", _LINE_CHARACTERS, direction))
    graph.edges((str(earlier), str(later)) for earlier, later in edges)
    return graph


def wrapped(text: str, width: int, lines: int = _LINES) -> list[str]:
    """Lines that Graphviz shows as they are: it would otherwise act on backslashes and entities."""
    words = xml_safe(" ".join(text.split())[: 2 * width * lines])
    shown = textwrap.wrap(words, width, max_lines=lines, placeholder=" …")
    return [graphviz.escape(line.replace("&", "&amp;")) for line in shown]


def _label(text: str, width: int, direction: Direction) -> str:
    return graphviz.nohtml("\\n".join(embedded(line, direction) for line in wrapped(text, width)))


def _place_on_grid(graph: graphviz.Digraph, steps: list[list[int]]) -> None:
    for row, step in enumerate(steps):
        for column, segment in enumerate(step):
            graph.node(str(segment), pos=f"{column * _COLUMN},{-row * _ROW}")
