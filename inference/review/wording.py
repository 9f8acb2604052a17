"""Segments, places and pins in words. Segments are numbered from 1, as on a page."""

from collections.abc import Iterable, Sequence

from inference.agreement.differences import in_words
from inference.graph.annotation import Annotation
from inference.graph.order import Edge, Relation
from inference.graph.pins import Pins

QUOTED_CHARACTERS = 40
LISTED_NUMBERS = 4
SHOWN_EDGES = 4
# A page finds a quotation by its curly quotes, so none may stand inside it.
_STRAIGHT = str.maketrans("“”", '""')
_RELATIONS = {Relation.FORWARD: "before", Relation.BACKWARD: "after", Relation.NULL: "unordered with"}


def quoted(annotation: Annotation, segment: int) -> str:
    """
    >>> print(quoted(Annotation.from_cuts("Three weeks before she came to the clinic, she had had a cough."), 0))
    1 “Three weeks before she came to the…”
    """
    start, end = annotation.segments[segment]
    words = " ".join(annotation.text[start : min(end, start + 10 * QUOTED_CHARACTERS)].split())
    if len(words) > QUOTED_CHARACTERS:
        words = words[: QUOTED_CHARACTERS + 1].rsplit(" ", 1)[0][:QUOTED_CHARACTERS] + "…"
    return f"{segment + 1} “{words.translate(_STRAIGHT)}”"


def listed(annotation: Annotation, segments: Sequence[int]) -> str:
    """The first segment in its own words, and the others by number.

    >>> print(listed(Annotation.from_cuts("a b c d e f g", range(0, 13, 2)), [3, 0, 1, 2, 4, 5, 6]))
    4 “d”, 1, 2, 3 and 3 more
    """
    first, *rest = segments
    numbers = [str(segment + 1) for segment in sorted(rest)]
    if len(numbers) > LISTED_NUMBERS:
        numbers[LISTED_NUMBERS - 1 :] = [f"{len(numbers) - LISTED_NUMBERS + 1} more"]
    return in_words([quoted(annotation, first), *numbers])


def nearest(segments: Iterable[int], to: int) -> list[int]:
    """Nearest in the text first, since a reader has those in mind."""
    return sorted(segments, key=lambda segment: abs(segment - to))


def shown_edges(annotation: Annotation, after: list[int], first: int, last: int, before: list[int]) -> tuple[Edge, ...]:
    """The edges that show a place in the graph, as start offsets: a few into `first`, and a few out of `last`."""
    edges = [(other, first) for other in after[:SHOWN_EDGES]] + [(last, other) for other in before[:SHOWN_EDGES]]
    return tuple((annotation.segments[earlier].start, annotation.segments[later].start) for earlier, later in edges)


def describe_pins(annotation: Annotation, pins: Pins) -> tuple[str, ...]:
    """Each pin on a relation, a time or the central event.

    >>> pins = Pins.from_json({"pairs": [[0, 2, "backward"]], "times": [[2, "2014"]]})
    >>> describe_pins(Annotation.from_cuts("a b", [2]), pins)
    ('1 after 2', 'the time of 2')
    """

    def number(start: int) -> int:
        return annotation.index_at(start) + 1

    return (
        *(f"{number(first)} {_RELATIONS[relation]} {number(second)}" for first, second, relation in sorted(pins.pairs)),
        *(f"the time of {number(start)}" for start in sorted(pin.start for pin in pins.times)),
        *([] if pins.central is None else [f"{number(pins.central)} as the central event"]),
    )
