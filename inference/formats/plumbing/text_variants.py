"""Texts that differ only in how they were typed or saved: in white space, and in straight or curly quotes."""

import hashlib
import re
from bisect import bisect_left
from dataclasses import replace
from itertools import zip_longest

from inference.corpus import Document, Labelling
from inference.graph.annotation import Annotation

_STRAIGHT = dict.fromkeys("‘’‚", "'") | dict.fromkeys("“”„", '"')


def wording(text: str) -> str:
    """What all such forms of a text have in common.

    >>> wording("It\\u2019s\\xa038 °C.\\r\\n")
    "It's 38 °C."
    """
    return " ".join(straightened(text).split())


def straightened(text: str) -> str:
    """With straight quotes, and every offset as it was."""
    for curly, straight in _STRAIGHT.items():
        text = text.replace(curly, straight)
    return text


def wording_hash(text: str) -> int:
    """The same number for every form of a text, on every machine. Databases store it, so it must never change."""
    return int.from_bytes(hashlib.sha256(wording(text).encode(errors="replace")).digest()[:8], signed=True)


def difference(one: str, other: str) -> str:
    """Where the wording of two texts parts, or "" if it does not. It quotes neither: a message may be logged."""
    pairs = zip_longest(wording(one).split(), wording(other).split()) if one != other else ()
    first = next((number for number, (mine, theirs) in enumerate(pairs, 1) if mine != theirs), None)
    return f"they differ from word {first:,}" if first else ""


def retyped(document: Document, text: str) -> Document:
    """The document with another form of its text, and every offset moved to the same character there."""
    if text == document.text:
        return document
    old, new = ([found.start() for found in re.finditer(r"\S", form)] for form in (document.text, text))

    def move(offset: int) -> int:
        return new[min(bisect_left(old, offset), len(new) - 1)]

    def moved(labelling: Labelling) -> Labelling:
        annotation, pins = labelling.annotation, labelling.pins
        cuts = map(move, annotation.cuts)
        annotation = Annotation.from_cuts(
            text, cuts, annotation.edges, times=annotation.times, central=annotation.central
        )
        pins = pins.with_offsets(move)
        notes = tuple(note._replace(offset=move(note.offset)) for note in labelling.notes)
        return replace(labelling, annotation=annotation, pins=pins.true_of(annotation), notes=notes)

    candidates = None if document.candidates is None else tuple(sorted(set(map(move, document.candidates))))
    return replace(document, text=text, labellings=tuple(map(moved, document.labellings)), candidates=candidates)
