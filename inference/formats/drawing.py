"""An annotation as a picture, with earlier segments above later ones."""

import textwrap
from collections import Counter
from typing import Literal

import graphviz

from inference.errors import InputError
from inference.formats.markup import xml_safe
from inference.graph.annotation import Annotation
from inference.graph.order import Edge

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
    edges = annotation.order.closure() if closure else list(annotation.edges)
    graph = _graph(annotation, edges, title)
    if format == "dot":
        return graph.source.encode()
    if len(edges) > _MAX_EDGES:
        raise InputError(f"the graph has {len(edges):,} edges, and at most {_MAX_EDGES:,} can be drawn; take it as DOT")
    import pygraphviz

    rows = _rows(annotation)
    effort = len(rows) + sum(rows[later] - rows[earlier] for earlier, later in edges)
    if effort > _MAX_CURVED_NODES:
        graph.attr(splines="line", nslimit="1", nslimit1="1", mclimit="0.1")
    if effort > _MAX_ROUTED_NODES:
        _place_on_grid(graph, rows)
    if format in _MAX_INCHES:
        graph.attr(size=_MAX_INCHES[format])
    with pygraphviz.AGraph(string=graph.source) as laid_out:
        return bytes(laid_out.draw(format=format, prog="nop" if effort > _MAX_ROUTED_NODES else "dot"))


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
        graph.attr(label=_label(title, width=80))
    for index in range(len(annotation.segments)):
        graph.node(str(index), _label(f"{index + 1}. {annotation.segment_text(index)}", width=_LINE_CHARACTERS))
    graph.edges((str(earlier), str(later)) for earlier, later in edges)
    return graph


def _label(text: str, width: int) -> str:
    """Text that Graphviz shows as it is: it would otherwise act on backslashes, entities and angle brackets."""
    words = xml_safe(" ".join(text.split())[: 2 * width * _LINES])
    lines = textwrap.wrap(words, width, max_lines=_LINES, placeholder=" …")
    return graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines))


def _rows(annotation: Annotation) -> list[int]:
    """Each segment's row: the length of the longest path that leads to it."""
    rows = [0] * len(annotation.segments)
    # A segment has more successors than any of them has, so this order is topological.
    for earlier, later in sorted(annotation.edges, key=lambda edge: -annotation.order.later[edge[0]].bit_count()):
        rows[later] = max(rows[later], rows[earlier] + 1)
    return rows


def _place_on_grid(graph: graphviz.Digraph, rows: list[int]) -> None:
    filled: Counter[int] = Counter()
    for index, row in enumerate(rows):
        graph.node(str(index), pos=f"{filled[row] * _COLUMN},{-row * _ROW}")
        filled[row] += 1
