"""The form of an answer: clause numbers, order and times. Nothing else that a server says is ever used."""

from collections.abc import Sequence
from typing import Any

import msgspec

from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.order import Edge

_END_OF_THINKING = "</think>"


class Start(msgspec.Struct):
    """A segment, named by the clause that opens it."""

    clause: int
    time: str | None = None


class Answer(msgspec.Struct):
    """Clauses are numbered from 1. Each list in `order` is a chain of segments, from the earliest to the latest."""

    segments: list[Start]
    central: int | None
    order: list[list[int]]


def answer_schema(clauses: int) -> dict[str, Any]:
    """In the strict form that hosted servers want: every key required, and no others.

    Every list and string is bounded, since a weak model will repeat itself for as long as it is allowed.
    """
    number = {"type": "integer", "minimum": 1, "maximum": clauses}
    time = {"type": "string", "pattern": "^[-0-9P][-0-9PTYMWDHS:.]{1,18}$"}
    start = _closed({"clause": number, "time": {"anyOf": [time, {"type": "null"}]}})
    chain = {"type": "array", "items": number, "maxItems": clauses}
    return _closed(
        {
            "segments": {"type": "array", "items": start, "minItems": 1, "maxItems": clauses},
            "central": {"anyOf": [number, {"type": "null"}]},
            "order": {"type": "array", "items": chain, "maxItems": 2 * clauses},
        }
    )


def read_answer(content: str, clauses: int) -> Answer:
    """Check what a model wrote, without the thinking or the code fence around it. Errors never quote it.

    >>> read_answer('<think>{?}</think>{"segments": [{"clause": 1}], "central": 1, "order": []}', 3).central
    1
    """
    written = content.rpartition(_END_OF_THINKING)[2]
    try:
        answer = msgspec.json.decode(written[written.find("{") : written.rfind("}") + 1], type=Answer, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"the answer does not follow the schema: {error}") from None
    except (ValueError, RecursionError):
        raise InputError("the answer is not JSON") from None
    if not answer.segments:
        raise InputError("the answer has no segments")
    named = [start.clause for start in answer.segments] + [clause for chain in answer.order for clause in chain]
    for clause in named if answer.central is None else [*named, answer.central]:
        if not 1 <= clause <= clauses:
            raise InputError(f"the answer names clause {clause}, but the clauses run from 1 to {clauses}")
    return answer


def answer_for(annotation: Annotation, clause_starts: Sequence[int]) -> str:
    """What a model should write for this annotation, each of whose segments begins at one of `clause_starts`.

    >>> answer_for(Annotation.from_cuts("a b c", [4], [(1, 0)], central=0), [0, 2, 4])
    '{"segments":[{"clause":1,"time":null},{"clause":3,"time":null}],"central":1,"order":[[3,1]]}'
    """
    number_at = {start: number for number, start in enumerate(clause_starts, 1)}
    names = [number_at[segment.start] for segment in annotation.segments]
    answer = Answer(
        [Start(name, str(time) if time else None) for name, time in zip(names, annotation.times, strict=True)],
        None if annotation.central is None else names[annotation.central],
        [[names[segment] for segment in chain] for chain in _chains(annotation.edges)],
    )
    return msgspec.json.encode(answer).decode()


def _chains(edges: Sequence[Edge]) -> list[list[int]]:
    """Paths that hold each edge once, the longest first: the main story, then what branches from it."""
    import networkx as nx

    left, chains = nx.DiGraph(edges), []
    while left.number_of_edges():
        chains.append(nx.dag_longest_path(left))
        left.remove_edges_from(nx.utils.pairwise(chains[-1]))
    return chains


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
