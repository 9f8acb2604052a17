"""The formats that a corpus can be written in."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Literal, Protocol

from inference.corpus import Document, Labelling
from inference.errors import InputError
from inference.formats import brat, corpus_json, doccano, graphml, label_studio, pairs, timeline_csv, timeml
from inference.formats.plumbing.archives import write_each

_MEDIA_TYPES = {"json": "application/json", "jsonl": "application/jsonl", "zip": "application/zip", "csv": "text/csv"}


class _Writer(Protocol):
    def __call__(self, documents: Iterable[Document], stream: IO[bytes], *, closure: bool) -> None: ...


class _Renderer(Protocol):
    def __call__(self, document: Document, labelling: Labelling, *, closure: bool) -> bytes: ...


@dataclass(frozen=True)
class WriteFormat:
    title: str
    suffix: str
    write: _Writer
    description: str
    # Whether it holds the whole corpus. The others hold annotations alone, so omit a document that has none.
    lossless: bool = True
    # Whether it has no place for an annotation of segments alone.
    needs_order: bool = False

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[self.suffix.rpartition(".")[2]]


def _zipped(suffix: str, render: _Renderer) -> _Writer:
    def write(documents: Iterable[Document], stream: IO[bytes], *, closure: bool) -> None:
        write_each(documents, stream, suffix, partial(render, closure=closure))

    return write


def _picture(format: Literal["dot", "svg"], document: Document, labelling: Labelling, *, closure: bool) -> bytes:
    from inference.formats.drawing import draw

    try:
        return draw(labelling.annotation, format, title=f"{document.id} ({labelling.annotator})", closure=closure)
    except InputError as error:
        raise InputError(f"{document.id}: {error}") from None


WRITE_FORMATS = {
    "json": WriteFormat("Corpus JSON", ".json", corpus_json.write_json, "Everything, in one file."),
    "jsonl": WriteFormat("JSON Lines", ".jsonl", corpus_json.write_jsonl, "The same, with a document on each line."),
    "brat": WriteFormat("brat", ".brat.zip", brat.write, "A folder for each annotator, with annotation.conf."),
    "label-studio": WriteFormat(
        "Label Studio", ".label-studio.json", label_studio.write, "Tasks, with the labelling configuration."
    ),
    "doccano": WriteFormat(
        "doccano", ".doccano.jsonl", doccano.write, "Spans and relations, a line for each annotation."
    ),
    "timeml": WriteFormat(
        "TimeML",
        ".timeml.zip",
        _zipped(".tml", timeml.render),
        "Its BEFORE links say only that one segment starts before another.",
        lossless=False,
    ),
    "graphml": WriteFormat(
        "GraphML", ".graphml.zip", _zipped(".graphml", graphml.render), "For Gephi, yEd and networkx.", lossless=False
    ),
    "dot": WriteFormat(
        "DOT", ".dot.zip", _zipped(".dot", partial(_picture, "dot")), "Source for Graphviz.", lossless=False
    ),
    "svg": WriteFormat(
        "SVG", ".svg.zip", _zipped(".svg", partial(_picture, "svg")), "A picture of each graph.", lossless=False
    ),
    "csv": WriteFormat(
        "Pairs CSV",
        ".pairs.csv",
        pairs.write,
        "Every pair of segments, with its relation in the closure.",
        lossless=False,
        needs_order=True,
    ),
    "timeline": WriteFormat(
        "Timeline CSV",
        ".timeline.csv",
        timeline_csv.write_timeline,
        "A row for each segment, in time order, with its time or its earliest and latest bound.",
        lossless=False,
        needs_order=True,
    ),
}


def write_format(name: str) -> WriteFormat:
    if name not in WRITE_FORMATS:
        raise InputError(f"“{name}” is not a format that can be written; they are {', '.join(WRITE_FORMATS)}")
    return WRITE_FORMATS[name]


def write_corpus(
    documents: Iterable[Document],
    file: str | os.PathLike[str] | IO[bytes],
    *,
    format: str = "json",
    closure: bool = False,
) -> None:
    """Write to a path or a binary stream, a document at a time. `closure` adds every implied edge."""
    chosen = write_format(format)
    with Path(file).open("wb") if isinstance(file, str | os.PathLike) else nullcontext(file) as stream:
        chosen.write(map(_coherent, documents), stream, closure=closure)


def _coherent(document: Document) -> Document:
    for labelling in document.labellings:
        if labelling.annotation.text != document.text:
            raise InputError(f"{document.id}: the annotation by “{labelling.annotator}” is of another text")
    return document
