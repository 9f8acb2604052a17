"""Reading any mix of files, folders and zips, each file by the reader for its format."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from inference.corpus import Document
from inference.errors import InputError
from inference.formats import brat, delimited, excel, json_files, plain_text, word
from inference.formats.findings import FileSummary, Findings, ImportTooLargeError, ReadOptions, Remark
from inference.formats.recognition import READ_FORMATS, is_known, recognise, recognise_text
from inference.formats.sources import Source, folder_members, zip_members

StrPath = str | os.PathLike[str]

_OFFICE_READERS = {"docx": word.read, "xlsx": excel.read}
_TEXT_READERS = {
    **dict.fromkeys(("text", "brat"), plain_text.read),
    **dict.fromkeys(("csv", "tsv"), delimited.read),
    **dict.fromkeys(("json", "jsonl", "label-studio", "doccano"), json_files.read),
}
_ABOUT_THE_CORPUS = {"readme", "license", "licence"}
_BRAT_SUFFIXES = (".txt", ".ann", ".tdag")


def read_documents(
    paths: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    skip_invalid: bool = False,
) -> list[Document]:
    """Read files, folders and zips, or raise an InputError that lists every fault.

    Warnings, and with `skip_invalid` the faults, go to the logger `inference.formats`.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    findings = read_all(map(Path, given), ReadOptions(format, encoding, text_column, id_column))
    if findings.faults and not (skip_invalid and findings.documents):
        raise InputError("\n".join(map(str, findings.faults)))
    for remark in (*findings.faults, *findings.grouped_warnings()):
        logging.getLogger("inference.formats").warning("%s", remark)
    return list(findings.documents.values())


def read_all(inputs: Iterable[Path | Source], options: ReadOptions) -> Findings:
    """Read all that can be read. What cannot is among the findings' faults."""
    if options.format and options.format not in READ_FORMATS:
        raise InputError(f"“{options.format}” is not a format that can be read; they are {', '.join(READ_FORMATS)}")
    findings = Findings(options)
    named: dict[str, Source] = {}
    try:
        for given in inputs:
            if isinstance(given, Source):
                # Uploads from different folders may share a name.
                named[given.name if given.name not in named else f"{given.name} {len(named)}"] = given
            elif given.is_dir():
                _read_group(list(named.values()), findings)
                named.clear()
                with findings.attempt(str(given)):
                    _read_container(folder_members(given), findings)
            else:
                named |= {source.name: source for source in _with_companions(given, options)}
        _read_group(list(named.values()), findings)
        if named and not (findings.files or findings.faults):
            findings.faults.append(Remark(next(iter(named)), "it belongs to a brat corpus, and is no document itself"))
    except ImportTooLargeError as error:
        return Findings(options, faults=[*findings.faults, Remark(*error.args)])
    return findings


def _with_companions(file: Path, options: ReadOptions) -> list[Source]:
    """A named file, and the rest of its brat document if that is what it is."""
    files = [file]
    if file.suffix.lower() == ".ann" or options.format == "brat":
        files += [other for suffix in _BRAT_SUFFIXES if (other := file.with_suffix(suffix)).is_file()]
    return [Source.from_file(each, file.parent) for each in files]


def _read_container(members: list[Source], findings: Findings) -> None:
    """Files that are clearly not documents, such as scripts, are passed over."""
    wanted = []
    annotated = {member.stem for member in members if member.suffix == ".ann"}
    for member in members:
        if member.suffix == ".conf":
            continue
        if member.path.stem.lower() in _ABOUT_THE_CORPUS and member.stem not in annotated:
            findings.warn(
                member.name, "it seems to be about the corpus, so it is ignored; give it by itself to read it"
            )
        elif (
            is_known(member.suffix) or member.suffix in _BRAT_SUFFIXES or findings.options.format not in (None, "brat")
        ):
            wanted.append(member)
        else:
            findings.warn(
                member.name, "its extension is not one that is read, so it is ignored; --format text reads it"
            )
    if not wanted:
        raise InputError("it holds no documents")
    _read_group(wanted, findings)


def _read_group(sources: list[Source], findings: Findings) -> None:
    """Read files that came together, so that each .ann can be paired with its .txt."""
    standoff = findings.options.format in (None, "brat")
    parts = {(_base(source), source.suffix): source for source in sources if source.suffix in _BRAT_SUFFIXES}
    for source in sources:
        text, ann, sidecar = (parts.get((_base(source), suffix)) for suffix in _BRAT_SUFFIXES)
        if source.suffix == ".tdag" or source.suffix == ".conf" or (source is ann and (text or not standoff)):
            continue
        findings.files.append(FileSummary(source.name))
        with findings.attempt(source.name):
            if source is ann:
                raise InputError("brat annotations need their text: a .txt of the same name, beside it")
            if source is text and ann and standoff:
                findings.file.format = "brat"
                brat.read(findings.load(source), findings.load(ann), sidecar, findings)
            else:
                _read_file(source, findings)


def _read_file(source: Source, findings: Findings) -> None:
    source = findings.load(source)
    format = recognise(source.suffix, source.read(), findings.options.format)
    if format == "zip":
        findings.files.pop()
        if source.zipped:
            raise InputError("it is a zip inside a zip; unpack the outer one first")
        _read_container(zip_members(findings.open_zip(source), source.name), findings)
        return
    findings.file.format = format
    faults = len(findings.faults)
    if format in _OFFICE_READERS:
        _OFFICE_READERS[format](source, findings)
    else:
        text = findings.decode(source.read())
        if format == "text" and not findings.options.format:
            findings.file.format = recognise_text(text, findings.options.text_column)
        _TEXT_READERS[findings.file.format](text, source, findings)
    if not findings.file.documents and len(findings.faults) == faults:
        findings.warn(source.name, "it holds no documents")


def _base(source: Source) -> str:
    return source.name[: len(source.name) - len(source.suffix)]
