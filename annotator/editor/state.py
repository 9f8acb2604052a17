"""What the editor shows, as JSON data: the text once, and the state after every edit. No model runs for the state."""

from collections import Counter
from itertools import pairwise
from typing import Any

from annotator.editor import history, rules, times
from annotator.learning import proposals
from annotator.models import Annotation, Edit
from inference.graph import layout, reading_order
from inference.graph.annotation import Annotation as Graph
from inference.graph.order import Edge, members
from inference.text.direction import direction_of


def latest_edit(annotation: Annotation) -> Edit | None:
    # In SQL because every edit asks, and building the query would cost more than running it.
    query = (
        "SELECT id, annotation_id, key, operation, version, undo_to, redo_to FROM annotator_edit"
        " WHERE annotation_id = %s AND version <= %s ORDER BY version DESC LIMIT 1"
    )
    return next(iter(Edit.objects.raw(query, [annotation.pk, annotation.version])), None)


def state_of(
    annotation: Annotation, *, may_edit: bool, latest: Edit | None = None, folded: bool = False
) -> dict[str, Any]:
    """`latest` saves a query where the caller has the log's last row."""
    state: dict[str, Any] = {
        "version": annotation.version,
        "status": annotation.status,
        "editable": may_edit and annotation.status == Annotation.Status.DRAFT,
        "closed_because": _closed_because(annotation),
    }
    draft = rules.begun_draft(annotation)
    latest = latest or latest_edit(annotation)
    graph = draft.annotation
    central = None
    if times.are_on(annotation):
        state["times"], central = times.state_of(graph), graph.central
    undo, redo = history.next_step(latest, "undo"), history.next_step(latest, "redo")
    departing = reading_order.departures(graph.order)
    return state | {
        "can_undo": undo is not None,
        "can_redo": redo is not None,
        "undo": undo,
        "redo": redo,
        "segments": [{"start": start, "end": end} for start, end in graph.segments],
        "edges": graph.edges,
        # Runs keep a long chain's closure short.
        "later": [list(members(later ^ later << 1)) for later in graph.order.later],
        "steps": layout.time_steps(graph.edges),
        "central": _central_event(graph.edges) if central is None else central,
        "pins": draft.pins.to_json(),
        "notes": [note._asdict() for note in draft.notes],
        "departures": [[segment, departure.value] for segment, departure in departing.items()],
        "layout": _layout_of(graph, departing if folded else None),
    }


def _layout_of(graph: Graph, departing: dict[int, reading_order.Departure] | None) -> dict[str, Any]:
    """A node for each segment or, given the departures from reading order, for each run between them."""
    sizes = {"node_width": layout.NODE_WIDTH, "node_height": layout.NODE_HEIGHT, "row_height": layout.ROW_HEIGHT}
    if departing is None:
        drawn = layout.lay_out(len(graph.segments), graph.edges)
        return sizes | {"nodes": drawn.nodes, "edges": drawn.edges}
    runs = reading_order.runs(len(graph.segments), graph.edges, departing)
    links, drawn = layout.lay_out_runs(runs, graph.edges, departing)
    return sizes | {"nodes": drawn.nodes, "edges": drawn.edges, "runs": runs, "links": links}


def text_of(annotation: Annotation) -> dict[str, Any]:
    """The text in tokens, so that a browser, whose strings count differently, never works out an offset."""
    from inference.text.clauses import likely_candidates
    from inference.text.times.expressions import time_expressions
    from inference.text.tokens import token_spans

    text = annotation.document.text
    candidates = proposals.candidates_of(annotation.document)
    starts = sorted({start for start, _ in token_spans(text)}.union(candidates, _given_cuts(annotation)))
    return {
        "offsets": starts,
        "tokens": [text[start:end] for start, end in pairwise([*starts, len(text)])],
        "candidates": candidates,
        "likely": likely_candidates(text, candidates),
        "direction": direction_of(text),
        "time_expressions": time_expressions(text),
    }


def _closed_because(annotation: Annotation) -> str:
    if annotation.status == Annotation.Status.DRAFT:
        return ""
    if annotation.skip_cause == Annotation.SkipCause.TAKEN_BACK:
        return "A manager took this work back, so it takes no edits. What was saved is kept."
    if annotation.skip_cause == Annotation.SkipCause.LEFT:
        return "This work was set aside when its author was removed from the project, so it takes no edits."
    return f"This annotation is {annotation.status_label}, so it takes no edits."


def _given_cuts(annotation: Annotation) -> list[int]:
    """Imported and scripted cuts may fall inside a token."""
    return [start for start, _ in annotation.snapshot["segments"]] if annotation.snapshot else []


def _central_event(edges: tuple[Edge, ...]) -> int | None:
    """Where background most likely goes: the join that most threads of the story lead straight into."""
    incoming = Counter(later for _, later in edges)
    openers = Counter(later for earlier, later in edges if not incoming[earlier] and incoming[later] > 1)
    return min(openers, key=lambda segment: (-openers[segment], segment), default=None)
