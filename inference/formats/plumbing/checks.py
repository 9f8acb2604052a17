"""What every document must satisfy, whichever format it came in, to be stored and written again."""

import math
import re
from typing import Any

from inference import limits
from inference.corpus import Document, Labelling
from inference.errors import InputError

# PostgreSQL stores no NUL, and UTF-8 has no way to write half a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
TOO_DEEP = f"its JSON is nested deeper than the limit of {limits.MAX_JSON_DEPTH} levels"


def printable(text: str) -> str:
    """Fit for a report, which is stored too."""
    return _UNSTORABLE.sub("\ufffd", text)


def check_text(text: str) -> None:
    if not text.strip():
        raise InputError("the text is empty")
    _check_string("the text", text, limits.MAX_DOCUMENT_CHARACTERS)


def check_document(document: Document) -> None:
    check_text(document.text)
    _check_name("the id", document.id, limits.MAX_ID_CHARACTERS)
    _check_meta(document.meta, depth=1)
    for offset in document.candidates or ():
        if not 0 <= offset < len(document.text):
            raise InputError(f"the candidate boundary at {offset} is outside the text")


def check_labelling(labelling: Labelling) -> None:
    _check_name("the annotator's name", labelling.annotator, limits.MAX_ANNOTATOR_CHARACTERS)
    if (edges := len(labelling.annotation.edges)) > limits.MAX_EDGES:
        raise InputError(f"it has {edges:,} edges that no others imply; the limit is {limits.MAX_EDGES:,}")
    for name in (labelling.origin.model, labelling.origin.proposal):
        _check_string("the origin", name, limits.MAX_ID_CHARACTERS)
    for note in labelling.notes:
        _check_string("a note", note.text, limits.MAX_NOTE_CHARACTERS)
        if not 0 <= note.offset < len(labelling.annotation.text):
            raise InputError(f"the note at {note.offset} is outside the text")


def check_label(label: str) -> None:
    _check_string("a relation's label", label, limits.MAX_ID_CHARACTERS)


def _check_name(what: str, name: str, limit: int) -> None:
    if not name.strip():
        raise InputError(f"{what} is empty")
    if _CONTROL.search(name):
        raise InputError(f"{what} holds a line break or another control character")
    _check_string(what, name, limit)


def _check_string(what: str, value: str, limit: int) -> None:
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} characters; the limit is {limit:,}")
    if found := _UNSTORABLE.search(value):
        cause = "the file may be binary or in another encoding" if found[0] == "\0" else "an emoji may be cut in half"
        raise InputError(f"{what} holds U+{ord(found[0]):04X} at character {found.start()}: {cause}")


def _check_meta(value: Any, depth: int) -> None:
    if isinstance(value, str):
        _check_string("a value in meta", value, limits.MAX_DOCUMENT_CHARACTERS)
    elif isinstance(value, float) and not math.isfinite(value):
        raise InputError("meta holds a number too large for JSON")
    elif isinstance(value, dict | list):
        if depth > limits.MAX_JSON_DEPTH:
            raise InputError(TOO_DEEP)
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_meta(part, depth + 1)
