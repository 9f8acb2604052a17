"""Zips with a folder for each annotator and a file for each annotation."""

import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable
from typing import IO

from inference.corpus import Document, Labelling, Layers, Status

_UNSAFE = re.compile(r"[^\w-]+")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


class Names:
    """Paths that unpack on any system, none twice, even where case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def path(self, document: Document, labelling: Labelling | None) -> str:
        wanted = path = f"{folder_name(labelling)}/{file_name(document.id)}"
        copy = 1
        while path.casefold() in self._taken:
            copy += 1
            path = f"{wanted}-{copy}"
        self._taken.add(path.casefold())
        return path


def file_name(name: str) -> str:
    """
    >>> file_name("../ward 3/case.1"), file_name("?"), file_name("aux")
    ('ward_3_case_1', 'untitled', 'aux_')
    """
    safe = _UNSAFE.sub("_", unicodedata.normalize("NFC", name)).encode()[:150].decode(errors="ignore").strip("_-")
    return f"{safe}_" if _RESERVED_ON_WINDOWS.fullmatch(safe) else safe or "untitled"


def new_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def write_each(
    documents: Iterable[Document], stream: IO[bytes], suffix: str, render: Callable[[Document, Labelling], bytes]
) -> None:
    names = Names()
    with new_zip(stream) as archive:
        for document in documents:
            for labelling in document.labellings:
                archive.writestr(names.path(document, labelling) + suffix, render(document, labelling))


def folder_name(labelling: Labelling | None) -> str:
    if labelling is None:
        return "unannotated"
    parts = [file_name(labelling.annotator)]
    if labelling.status != Status.SUBMITTED:
        parts.append(labelling.status)
    if labelling.origin.layers != Layers.BOTH:
        parts.append(labelling.origin.layers)
    return "-".join(parts)
