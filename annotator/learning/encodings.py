"""The encoder's vectors for the texts in use. Making them is the slow part of a proposal, so processes share them.

They can give away much of their text, so each file is named for its document's wording, and goes when that does.
"""

import os
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from annotator.models import Document, Project
from inference.formats.plumbing.text_variants import wording_hash

# About 3,000 documents of 600 words.
MAX_BYTES = 1024**3
SWEEP_SECONDS = 30


class Store:
    """A cache: if the disk fails it, the text is only encoded again."""

    def get(self, text: str, key: str) -> bytes | None:
        with suppress(OSError):
            os.utime(path := _path(text, key))
            return path.read_bytes()
        return None

    def set(self, text: str, key: str, value: bytes) -> None:
        draft = _path(text, uuid.uuid4().hex)
        with suppress(OSError):
            _folder().mkdir(mode=0o700, exist_ok=True)
            try:
                with draft.open("wb") as file:
                    file.write(value)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(_path(text, key))
            finally:
                draft.unlink(missing_ok=True)


def keep(wordings: Collection[int | None]) -> None:
    """Count the encodings of these documents as just used."""
    for path, wording in _files().items():
        if wording in wordings:
            with suppress(OSError):
                os.utime(path)


def sweep() -> None:
    """Remove the encodings of texts that no document has any more, and the least recently used beyond `MAX_BYTES`.

    A deletion calls this at once. Each worker also does, for what was deleted on another machine.
    """
    if not (files := _files()):
        return
    # Naming the projects lets the query use an index.
    documents = Document.objects.filter(project__in=Project.objects.all(), wording_hash__in=set(files.values()))
    known, kept = set(documents.values_list("wording_hash", flat=True)), []
    for path, wording in files.items():
        with suppress(FileNotFoundError):
            if wording in known:
                kept.append(((status := path.stat()).st_mtime, status.st_size, path))
            else:
                path.unlink()
    room = MAX_BYTES
    for _, size, path in sorted(kept, reverse=True):
        if (room := room - size) < 0:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return Path(settings.TDAG_HOME, "encodings")


def _path(text: str, key: str) -> Path:
    return _folder() / f"{wording_hash(text)}_{key}"


def _files() -> dict[Path, int]:
    named = ((path, path.name.partition("_")[0]) for path in _folder().glob("*_*"))
    return {path: int(wording) for path, wording in named if wording.removeprefix("-").isdecimal()}
