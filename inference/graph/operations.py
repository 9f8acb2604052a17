"""The editor's operations: JSON in, the next draft out. The site and the simulated annotator both come through here.

An operation names segments by their start offsets, which stay put while other segments are cut or merged.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from functools import reduce
from itertools import pairwise, product
from typing import Any, TypeVar

from inference import limits
from inference.errors import CycleError, InputError
from inference.graph import edits, time_edits
from inference.graph.annotation import Annotation
from inference.graph.chronology import time_order
from inference.graph.draft import Draft, Note
from inference.graph.order import Edge, Relation
from inference.graph.pins import PairPin, Pins, TimePin
from inference.graph.times import Time, parse_time
from inference.limits import MAX_NOTE_CHARACTERS

# Each step rebuilds the graph, and a request must not hold the server for long.
MAX_GROUP_STEPS = 500

Operation = Mapping[str, Any]
Choice = TypeVar("Choice", bound=StrEnum)


def apply(draft: Draft, operation: Operation) -> Draft:
    """Carry out one operation, or raise `InputError`. Pins that it makes untrue are dropped.

    >>> blank = Draft(Annotation.from_cuts("She fell after she fainted."))
    >>> cut = apply(blank, {"type": "split", "offset": 9})
    >>> apply(cut, {"type": "move", "segments": [9], "placement": "before", "anchor": 0}).annotation.edges
    ((1, 0),)
    """
    name = operation.get("type") if isinstance(operation, Mapping) else None
    if not isinstance(name, str) or name not in OPERATIONS:
        raise InputError(f"Unknown operation type {name!r}.")
    edited = OPERATIONS[name](draft, _Fields(draft.annotation, operation))
    # Work that is past the limit already can still be brought down.
    if (edges := len(edited.annotation.edges)) > max(limits.MAX_EDGES, len(draft.annotation.edges)):
        raise InputError(f"That would make {edges:,} edges, and the limit is {limits.MAX_EDGES:,}.")
    return edited


class _Fields:
    """An operation's fields, checked as they are read."""

    def __init__(self, annotation: Annotation, operation: Operation) -> None:
        self.annotation = annotation
        self.operation = operation

    def offset(self, name: str = "offset") -> int:
        return self._offset(name, self.operation.get(name))

    def segment(self, name: str) -> int:
        return self._segment(name, self.operation.get(name))

    def segments(self, name: str = "segments", *, at_least: int = 1) -> list[int]:
        starts = self.operation.get(name)
        if not isinstance(starts, list) or len(found := {self._segment(name, start) for start in starts}) < at_least:
            raise InputError(f'"{name}" must list the start offsets of at least {at_least} segments.')
        return sorted(found)

    def edges(self, name: str = "edges") -> list[Edge]:
        edges = self.operation.get(name)
        if not isinstance(edges, list) or not all(isinstance(edge, list) and len(edge) == 2 for edge in edges):
            raise InputError(f'"{name}" must list [earlier, later] pairs of start offsets.')
        return [(self._segment(name, earlier), self._segment(name, later)) for earlier, later in edges]

    def choice(self, name: str, choices: type[Choice]) -> Choice:
        if self.operation.get(name) not in list(choices):
            raise InputError(f'"{name}" must be one of: {", ".join(choices)}.')
        return choices(self.operation[name])

    def time(self, name: str = "time") -> Time | None:
        time = self.operation.get(name, False)
        if time is not None and not isinstance(time, str):
            raise InputError(f'"{name}" must be a time such as "2014-03-17" or "-P3W", or null for none.')
        return None if time is None else parse_time(time)

    def _offset(self, name: str, value: object) -> int:
        if type(value) is not int or not 0 <= value < len(self.annotation.text):
            raise InputError(f'"{name}" must be an offset into the text, not {value!r}.')
        return value

    def _segment(self, name: str, start: object) -> int:
        index = self.annotation.index_at(self._offset(name, start))
        if self.annotation.segments[index].start != start:
            raise InputError(f"No segment starts at character {start}.")
        return index


def _state(draft: Draft, annotation: Annotation, pairs: Iterable[Edge] = (), cut: int | None = None) -> Draft:
    """Move to `annotation`, pinning the named pairs and boundary as they now stand."""
    boundary = frozenset(() if cut is None else (cut,))
    stated = Pins(boundary, boundary, frozenset(PairPin.of(annotation, *pair) for pair in pairs))
    return replace(draft, annotation=annotation, pins=(draft.pins | stated).true_of(annotation))


def _split(draft: Draft, fields: _Fields) -> Draft:
    return _state(draft, edits.split(draft.annotation, fields.offset()), cut=fields.offset())


def _merge(draft: Draft, fields: _Fields) -> Draft:
    merged = edits.merge(draft.annotation, fields.segment("offset"))
    return _state(replace(draft, pins=time_edits.follow_merge(draft.pins, merged)), merged, cut=fields.offset())


def _confirm(draft: Draft, fields: _Fields) -> Draft:
    return _state(draft, draft.annotation, cut=fields.offset())


def _on_edge(edit: Callable[[Annotation, int, int], Annotation]) -> Callable[[Draft, _Fields], Draft]:
    def operation(draft: Draft, fields: _Fields) -> Draft:
        edge = fields.segment("earlier"), fields.segment("later")
        return _state(draft, edit(draft.annotation, *edge), [edge])

    return operation


def _relate(draft: Draft, fields: _Fields) -> Draft:
    subject, other = fields.segment("segment"), fields.segment("other")
    relation = fields.choice("relation", Relation)
    ways = (
        edits.relate(draft.annotation, subject, other, relation),
        edits.relate(draft.annotation, other, subject, relation.converse),
    )
    # Either segment can give way; spare as many of the person's earlier statements as possible.
    return max((_state(draft, way, [(subject, other)]) for way in ways), key=lambda state: len(state.pins.pairs))


def _move(draft: Draft, fields: _Fields) -> Draft:
    moved, placement = fields.segments(), fields.choice("placement", edits.Placement)
    anchors = [fields.segment("anchor")]
    if placement == edits.Placement.BETWEEN:
        anchors.append(fields.segment("until"))
    stated = [(segment, anchor) for segment in moved for anchor in anchors]
    return _placed(_state(draft, edits.move(draft.annotation, moved, placement, *anchors), stated), moved)


def _place(draft: Draft, fields: _Fields) -> Draft:
    """Put `segments` after all of `after` and before all of `before`, stating how they stand to `others`."""
    moved = fields.segments()
    earlier, later = fields.segments("after", at_least=0), fields.segments("before", at_least=0)
    others = fields.segments("others")
    if not set(moved).isdisjoint([*earlier, *later, *others]):
        raise InputError("A segment cannot be placed relative to itself.")
    try:
        annotation = edits.place(draft.annotation, moved, earlier, later)
    except CycleError:
        raise InputError('No segment of "before" may precede one of "after".') from None
    return _placed(_state(draft, annotation, product(moved, others)), moved)


def _placed(draft: Draft, segments: Iterable[int]) -> Draft:
    starts = frozenset(draft.annotation.segments[index].start for index in segments)
    return replace(draft, pins=draft.pins | Pins(placed=starts))


def _check(draft: Draft, fields: _Fields) -> Draft:
    """Mark the text as checked down to the end of `segment`, or with none given, as not checked."""
    given = fields.operation.get("segment") is not None
    last = draft.annotation.segments[fields.segment("segment")].end - 1 if given else None
    return replace(draft, pins=replace(draft.pins, checked=last))


def _chain(draft: Draft, fields: _Fields) -> Draft:
    segments = fields.segments(at_least=2)
    return _state(draft, edits.chain(draft.annotation, segments), pairwise(segments))


def _settle(draft: Draft, fields: _Fields) -> Draft:
    """Draw the graph anew as `edges`, stating how `segment` stands to `others`: an adjudicator's answer."""
    subject, others = fields.segment("segment"), fields.segments("others")
    try:
        annotation = draft.annotation.with_edges(fields.edges())
    except CycleError:
        raise InputError('"edges" must not form a cycle.') from None
    return _state(draft, annotation, [(subject, other) for other in others])


def _time(draft: Draft, fields: _Fields) -> Draft:
    segment = fields.segment("segment")
    timed = time_edits.set_time(draft.annotation, segment, fields.time())
    return _state(replace(draft, pins=draft.pins | Pins(times=frozenset([TimePin.of(timed, segment)]))), timed)


def _central(draft: Draft, fields: _Fields) -> Draft:
    """Make `segment` the central event. A stated time stays pinned as it is counted anew."""
    segment = fields.segment("segment")
    moved = time_edits.recentre(draft.annotation, segment)
    times = frozenset(TimePin.of(moved, moved.index_at(pin.start)) for pin in draft.pins.times)
    pins = replace(draft.pins, times=times, central=moved.segments[segment].start)
    return replace(draft, annotation=moved, pins=pins)


def _order_by_times(draft: Draft, fields: _Fields) -> Draft:
    """Of the order that the times leave open, what a person stated is kept first."""
    pinned = draft.pins.fixed_relations(draft.annotation).items()
    stated = [pair if relation == Relation.FORWARD else pair[::-1] for pair, relation in pinned if relation != "null"]
    ordered = time_edits.order_by_times(draft.annotation, sorted(stated))
    changed = (pair for pair in time_order(ordered).reduction() if not draft.annotation.order.precedes(*pair))
    return _state(draft, ordered, changed)


def _release(draft: Draft, fields: _Fields) -> Draft:
    """Release the pin on one boundary (`offset`), on the time of one `segment`, the pins on the order among or of
    some `segments`, or with none of these, all."""
    if "segment" in fields.operation:
        start = draft.annotation.segments[fields.segment("segment")].start
        times = frozenset(pin for pin in draft.pins.times if pin.start == start)
        return replace(draft, pins=draft.pins - Pins(times=times, central=start))
    if "offset" in fields.operation:
        boundary = frozenset([fields.offset()])
        return replace(draft, pins=draft.pins - Pins(boundary, boundary))
    if "segments" in fields.operation:
        starts = {draft.annotation.segments[index].start for index in fields.segments()}
        named = (pin for pin in draft.pins.pairs if len(starts & {pin.first, pin.second}) == min(len(starts), 2))
        # Were they still counted as placed, the released pairs would stay as they are.
        released = Pins(pairs=frozenset(named), placed=frozenset(starts))
        return replace(draft, pins=(draft.pins - released).true_of(draft.annotation))
    return replace(draft, pins=Pins())


def _note(draft: Draft, fields: _Fields) -> Draft:
    """Write, rewrite or, with blank text, remove a note."""
    offset, target, text = fields.offset(), fields.operation.get("target"), fields.operation.get("text")
    if target != "segment" and target != "boundary":
        raise InputError('"target" must be "segment" or "boundary".')
    if not isinstance(text, str) or len(text) > MAX_NOTE_CHARACTERS:
        raise InputError(f"A note must be text of at most {MAX_NOTE_CHARACTERS:,} characters.")
    if re.search(r"[\x00\ud800-\udfff]", text):  # Neither UTF-8 files nor PostgreSQL can hold these.
        raise InputError("A note cannot hold a null character or half of a surrogate pair.")
    notes = [note for note in draft.notes if (note.offset, note.target) != (offset, target)]
    if text.strip():
        notes.append(Note(offset, target, text.strip()))
    return replace(draft, notes=tuple(sorted(notes)))


def _group(draft: Draft, fields: _Fields) -> Draft:
    """Several `operations` as one edit: all of them are carried out, or none."""
    steps = fields.operation.get("operations")
    if not isinstance(steps, list) or not 1 <= len(steps) <= MAX_GROUP_STEPS:
        raise InputError(f'"operations" must list from 1 to {MAX_GROUP_STEPS} operations.')
    if any(isinstance(step, Mapping) and step.get("type") == "group" for step in steps):
        raise InputError("A group cannot hold another group.")
    return reduce(apply, steps, draft)


OPERATIONS: dict[str, Callable[[Draft, _Fields], Draft]] = {
    "split": _split,
    "merge": _merge,
    "confirm": _confirm,
    "connect": _on_edge(edits.connect),
    "disconnect": _on_edge(edits.disconnect),
    "unorder": _on_edge(edits.unorder),
    "relate": _relate,
    "move": _move,
    "place": _place,
    "chain": _chain,
    "settle": _settle,
    "check": _check,
    "time": _time,
    "central": _central,
    "order_by_times": _order_by_times,
    "release": _release,
    "note": _note,
    "group": _group,
}
