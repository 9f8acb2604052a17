"""Made-up records of 25 segments. Every sentence is padded to one length, so a client can cut without the text."""

import json
import random
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

SEGMENTS, SENTENCE_LENGTH = 25, 100
WHEN = ["The next morning", "Two days later", "A year earlier", "That evening", "As a child", "On admission"]
WHAT = ["she had a fever", "a scan showed a small mass", "she was given fluids", "the pain eased", "she fell at home"]
THEN = ["and she was seen by the surgeon", "which was not treated", "and her family was told", "but she recovered"]


def document(number: int, annotators: list[str], status: str = "submitted") -> dict[str, Any]:
    """Corpus JSON for one record: a chain, with what happened long ago as background to the end."""
    chance = random.Random(number)
    sentences = [
        f"{chance.choice(WHEN)} {chance.choice(WHAT)}, {chance.choice(THEN)}.".ljust(SENTENCE_LENGTH)
        for _ in range(SEGMENTS)
    ]
    segments = [
        {"start": index * SENTENCE_LENGTH, "end": index * SENTENCE_LENGTH + len(sentence.rstrip())}
        for index, sentence in enumerate(sentences)
    ]
    story = [index for index, sentence in enumerate(sentences[:-1]) if not sentence.startswith("As a child")]
    edges = [*pairwise([*story, SEGMENTS - 1]), *((i, SEGMENTS - 1) for i in range(SEGMENTS - 1) if i not in story)]
    annotations = [{"annotator": name, "status": status, "segments": segments, "edges": edges} for name in annotators]
    return {"id": f"record-{number}", "text": "".join(sentences), "annotations": annotations}


def texts_from(corpus: Path, words: int, count: int) -> list[str]:
    """Stretches of a corpus's texts with their spacing, all different, so that no cache answers for the model."""
    whole = "\n\n".join(document["text"] for document in json.loads(corpus.read_bytes())["documents"]) + "\n\n"
    pieces = re.findall(r"\S+\s+", whole)
    starts = random.Random(0).choices(range(len(pieces)), k=count)
    return [
        f"Record {number}\n\n" + "".join(pieces[(start + index) % len(pieces)] for index in range(words))
        for number, start in enumerate(starts)
    ]


def write_corpus(path: Path, documents: list[dict[str, Any]]) -> Path:
    path.write_text(json.dumps({"format": "tdag-corpus", "version": 1, "documents": documents}))
    return path
