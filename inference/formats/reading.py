"""Reading any mix of files, folders and zips, each file by the reader for its format."""

import os
from collections.abc import Iterable
from pathlib import Path

from inference.corpus import Document
from inference.errors import InputError
from inference.formats import json_files, plain_text
from inference.formats.findings import FileSummary, Findings, ReadOptions
from inference.formats.sources import Source, folder_members

StrPath = str | os.PathLike[str]


def read_documents(
    paths: StrPath | Iterable[StrPath], *, format: str | None = None, encoding: str | None = None
) -> list[Document]:
    """Read files and folders, or raise an InputError that lists every fault."""
    findings = Findings(ReadOptions(format, encoding))
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        for source in folder_members(path) if path.is_dir() else [Source.from_file(path, path.parent)]:
            findings.files.append(FileSummary(source.name))
            with findings.attempt(source.name):
                (json_files if source.suffix == ".json" else plain_text).read(source, findings)
    if findings.faults:
        raise InputError("\n".join(map(str, findings.faults)))
    return list(findings.documents.values())
