"""The size and the processor time of a review's questions, and of one answer, as documents grow.

A fifth of the segments are background, which is the hard case: each of them is unordered with many others.
"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from benchmarks.site import documents
from inference import Annotation, load_model
from inference.corpus import Layers
from inference.graph.draft import Draft
from inference.graph.questions import Review
from inference.review.adjudication import open_differences
from inference.review.answers import give_answer
from inference.review.doubts import find_doubts


def with_background(size: int, first: int) -> Annotation:
    """A chain, but that every fifth segment from `first` is background to the last."""
    text = "".join(documents.document(number, [])["text"] for number in range(size // documents.SEGMENTS + 1))
    text = text[: size * documents.SENTENCE_LENGTH]
    background = range(first, size - 1, 5)
    story = [index for index in range(size) if index not in background]
    edges = [*pairwise(story), *((index, size - 1) for index in background)]
    return Annotation.from_cuts(text, range(0, len(text), documents.SENTENCE_LENGTH), edges)


def timed(act: Callable[[], object]) -> int:
    began = time.process_time()
    act()
    return round(1000 * (time.process_time() - began))


def measure(ask: Callable[[], Review], answer: Callable[[dict[str, Any]], object]) -> dict[str, int]:
    """The model has scored the text before anything is timed, as it has from the second request on."""
    questions = ask().questions
    other = next(choice for question in questions for choice in question.choices if not choice.current)
    return {
        "questions": len(questions),
        "kilobytes": len(json.dumps(list(map(asdict, questions)))) // 1000,
        "ask_ms": timed(ask),
        "answer_ms": timed(lambda: answer(dict(other.operation))),
    }


def at_size(size: int) -> dict[str, Any]:
    model, mine, theirs = load_model(), with_background(size, 2), with_background(size, 3)
    draft = Draft(mine)
    return {
        "doubts": measure(
            lambda: find_doubts(model, draft, mine.cuts, Layers.ORDER),
            lambda operation: give_answer(model, draft, operation),
        ),
        "adjudication": measure(
            lambda: open_differences(draft, {"kim": mine, "lee": theirs}),
            lambda operation: give_answer(None, draft, operation),
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, nargs="+", default=[25, 250, 1000])
    print(json.dumps({size: at_size(size) for size in parser.parse_args().segments}, indent=2))


if __name__ == "__main__":
    main()
