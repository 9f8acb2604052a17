"""A CSV of every pair of segments, with its relation in the closure."""

import codecs
import csv
from collections.abc import Iterable
from itertools import combinations
from typing import IO

from inference.corpus import Document, Layers

_HEADER = [
    *("document", "annotator", "status", "first", "second", "relation"),
    *(f"{segment}_{field}" for segment in ("first", "second") for field in ("start", "end", "text")),
]


def write(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = True) -> None:
    """It is the closure whatever is asked for. Annotations of segments alone have no pairs."""
    # Excel takes a file for UTF-8 only if it has a byte order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(_HEADER)
    for document in documents:
        for labelling in document.labellings:
            if labelling.origin.layers == Layers.SEGMENTS:
                continue
            annotation = labelling.annotation
            source = (inert(document.id), inert(labelling.annotator), labelling.status)
            segments = [(start, end, inert(document.text[start:end])) for start, end in annotation.segments]
            writer.writerows(
                (*source, first, second, annotation.relation(first, second), *segments[first], *segments[second])
                for first, second in combinations(range(len(segments)), 2)
            )


def inert(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula.

    >>> inert("=1+1"), inert("fever")
    ("'=1+1", 'fever')
    """
    return (
        f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r", "\n")) else text
    )
