"""Reading any mix of files, folders and zips, each file by the reader for its format."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from inference.corpus import Document
from inference.errors import InputError
from inference.formats import anafora, brat, delimited, excel, i2b2, json_files, plain_text, word, xml_files
from inference.formats.plumbing.projection import describe
from inference.formats.plumbing.relations import check_meanings
from inference.formats.plumbing.report import Diagnostic, FileSummary, ImportReport, ImportTooLargeError, ReadOptions
from inference.formats.plumbing.sources import Folder, Source, folder_members, zip_members
from inference.formats.recognition import READ_FORMATS, is_known, recognise, recognise_text

StrPath = str | os.PathLike[str]

_OFFICE_READERS = {"docx": word.read, "xlsx": excel.read}
_TEXT_READERS = {
    **dict.fromkeys(("text", "brat", "anafora"), plain_text.read),
    **dict.fromkeys(("csv", "tsv"), delimited.read),
    **dict.fromkeys(("json", "jsonl", "label-studio", "doccano", "fhir"), json_files.read),
    **dict.fromkeys(("xml", "timeml", "i2b2", "xmi"), xml_files.read),
}
_ABOUT_THE_CORPUS = {"readme", "license", "licence", "notice"}
_BRAT_SUFFIXES = (".txt", ".ann", ".tdag")


def read_documents(
    paths: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    skip_invalid: bool = False,
    sheet: str | None = None,
    header_row: int | None = None,
    relations: Mapping[str, str] | None = None,
) -> list[Document]:
    """Read files, folders and zips, or raise an InputError that lists every fault.

    Warnings, and with `skip_invalid` the faults, go to the logger `inference.formats`.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    options = ReadOptions(format, encoding, text_column, id_column, sheet, header_row, relations or {})
    report = read_all(map(Path, given), options)
    if report.faults and not (skip_invalid and report.documents):
        raise InputError("\n".join(map(str, report.faults)))
    for diagnostic in (*report.faults, *report.grouped_warnings()):
        logging.getLogger("inference.formats").warning("%s", diagnostic)
    if report.link_outcomes:
        logging.getLogger("inference.formats").info("%s", describe(report.link_outcomes))
    return list(report.documents.values())


def read_all(inputs: Iterable[Path | Source | Folder], options: ReadOptions) -> ImportReport:
    """Read all that can be read. What cannot is among the report's faults."""
    if options.format and options.format not in READ_FORMATS:
        raise InputError(f"“{options.format}” is not a format that can be read; they are {', '.join(READ_FORMATS)}")
    check_meanings(options.relations)
    report = ImportReport(options)
    named: dict[str, Source] = {}
    try:
        for given in inputs:
            if isinstance(given, Source):
                # Uploads from different folders may share a name.
                named[given.name if given.name not in named else f"{given.name} {len(named)}"] = given
            elif isinstance(given, Folder) or given.is_dir():
                _read_group(list(named.values()), report)
                named.clear()
                with report.attempt(given.name if isinstance(given, Folder) else str(given)):
                    _read_container(given.members if isinstance(given, Folder) else folder_members(given), report)
            else:
                named |= {source.name: source for source in _with_companions(given, options)}
        _read_group(list(named.values()), report)
        if named and not (report.files or report.faults):
            report.faults.append(
                Diagnostic(next(iter(named)), "it belongs to a brat corpus, and is no document itself")
            )
    except ImportTooLargeError as error:
        return ImportReport(options, faults=[*report.faults, Diagnostic(*error.args)])
    return report


def _with_companions(file: Path, options: ReadOptions) -> list[Source]:
    """A named file, and the rest of its brat or Anafora document if that is what it is."""
    files = [file]
    if file.suffix.lower() == ".ann" or options.format == "brat":
        files += [other for suffix in _BRAT_SUFFIXES if (other := file.with_suffix(suffix)).is_file()]
    if note := anafora.note_of(file.name):
        files += [other for name in (note, f"{note}.txt") if (other := file.with_name(name)).is_file()][:1]
    return [Source.from_file(each, file.parent) for each in files]


def _read_container(members: list[Source], report: ImportReport) -> None:
    """Files that are clearly not documents, such as scripts, are passed over."""
    wanted = []
    annotated = {member.stem for member in members if member.suffix == ".ann"}
    notes = anafora.pair_up(members)
    for member in _without_i2b2_copies(members):
        if member.suffix == ".conf":
            continue
        if member in notes:
            wanted.append(member)
        elif member.path.stem.lower() in _ABOUT_THE_CORPUS and member.stem not in annotated:
            report.warn(member.name, "it seems to be about the corpus, so it is ignored; give it by itself to read it")
        elif is_known(member.suffix) or member.suffix in _BRAT_SUFFIXES or report.options.format not in (None, "brat"):
            wanted.append(member)
        else:
            advice = "to read it, choose the format “text” (--format text)"
            report.warn(member.name, f"its extension is not one that is read, so it is ignored; {advice}")
    if not wanted:
        raise InputError("it holds no documents")
    _read_group(wanted, report)


def _without_i2b2_copies(sources: list[Source]) -> list[Source]:
    xml = {source.name for source in sources if source.suffix == ".xml"}
    return [source for source in sources if not (source.suffix in i2b2.COMPANIONS and _base(source) in xml)]


def _read_group(sources: list[Source], report: ImportReport) -> None:
    """Read files that came together, so that annotations can be paired with their texts."""
    standoff = report.options.format in (None, "brat")
    parts = {(_base(source), source.suffix): source for source in sources if source.suffix in _BRAT_SUFFIXES}
    notes = anafora.pair_up(sources) if report.options.format in (None, "anafora") else {}
    paired = {xml for files in notes.values() for xml in files}
    for source in report.progress.through([each for each in _without_i2b2_copies(sources) if each not in paired]):
        text, ann, sidecar = (parts.get((_base(source), suffix)) for suffix in _BRAT_SUFFIXES)
        if source.suffix == ".tdag" or source.suffix == ".conf" or (source is ann and (text or not standoff)):
            continue
        report.files.append(FileSummary(source.name))
        with report.attempt(source.name, whole_file=True):
            if source is ann:
                raise InputError("brat annotations need their text: a .txt of the same name, beside it")
            if source is text and ann and standoff:
                report.file.format = "brat"
                brat.read(report.load(source), report.load(ann), sidecar, report)
            elif source in notes:
                report.file.format = "anafora"
                anafora.read(source, notes[source], report)
            else:
                _read_file(source, report)


def _read_file(source: Source, report: ImportReport) -> None:
    source = report.load(source)
    format = recognise(source.suffix, source.read(), report.options.format)
    if format == "zip":
        report.files.pop()
        if source.zipped:
            raise InputError("it is a zip inside a zip; unpack the outer one first")
        _read_container(zip_members(report.open_zip(source), source.name), report)
        return
    report.file.format = format
    faults = len(report.faults)
    if format in _OFFICE_READERS:
        _OFFICE_READERS[format](source, report)
    else:
        text = report.decode(source.read())
        if format == "text" and not report.options.format:
            report.file.format = recognise_text(text, report.options.text_column)
        _TEXT_READERS[report.file.format](text, source, report)
    if not report.file.documents and len(report.faults) == faults:
        report.warn(source.name, "it holds no documents")


def _base(source: Source) -> str:
    return source.name[: len(source.name) - len(source.suffix)]
