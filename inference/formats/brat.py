"""brat standoff: a .txt and an .ann for each annotation, and our own .tdag for what brat has no place for."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from inference import limits
from inference.corpus import Document, Labelling, Status
from inference.errors import InputError
from inference.formats.corpus_json import edges_of, labelling_from
from inference.formats.plumbing.archives import Names, folder_name, new_zip
from inference.formats.plumbing.json_syntax import parse_json
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import UNNAMED_ANNOTATOR, ImportReport
from inference.formats.plumbing.sidecar import Author, Sidecar, sidecar_record
from inference.formats.plumbing.sources import Source, decode
from inference.formats.plumbing.spans import EDGE_LABEL, SEGMENT_LABEL, Link, Span, annotation_from, is_segment
from inference.formats.schema import shaped
from inference.graph.annotation import Annotation

CONFIGURATION = f"""[entities]
{SEGMENT_LABEL}

[relations]
{EDGE_LABEL}\tArg1:{SEGMENT_LABEL}, Arg2:{SEGMENT_LABEL}

[events]

[attributes]
"""
_TEXT_BOUND = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*) *(?:\t(.*))?")
_RELATION = re.compile(r"R\S*\t(\S+) ([^\s:]+):(\S+) ([^\s:]+):(\S+)\s*")
_EVENT = re.compile(r"(E\S*)\t.*")
_OTHER = re.compile(r"[AMN#*]\S*\t.*")
_NO_OFFSETS = re.compile(r"(T\S*)\t(\S+)(?:\s.*)?")
# brat reads an .ann with `str.splitlines`, so a piece stops at anything which that takes for a line end.
_PIECE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def read(text_file: Source, standoff: Source, sidecar_file: Source | None, report: ImportReport) -> None:
    """Without a sidecar, the file's name is the id and its folder's name the annotator."""
    sidecar = Sidecar()
    if sidecar_file:
        with report.attempt(sidecar_file.name):
            sidecar = shaped(parse_json(decode(sidecar_file.read(), None)[0]), Sidecar)
    # In a text that we wrote, U+FEFF at the start is a character and no byte order mark.
    text = "\ufeff" * sidecar.leading_feff + report.decode(text_file.read())

    def read_labelling() -> Labelling | None:
        lines = re.split(r"\r\n?|\n", decode(standoff.read(), report.options.encoding)[0])
        spans, links = _parse(lines, standoff.name, report)
        countings = [Counting(text), Counting(text, lead=1), Counting(text, crlf_once=True)]
        annotation = annotation_from(text, spans, links, countings, standoff.name, report)
        if annotation is None:
            return None
        return sidecar.labelling(
            annotation, _author(annotation, lines, standoff.folder, sidecar), standoff.name, report
        )

    identifier = report.file_id(text_file.path.stem) if sidecar.id is None else sidecar.id
    report.add(text_file.name, sidecar.document(identifier, text, {}), [(standoff.name, read_labelling)])


def _author(annotation: Annotation, lines: list[str], folder: str, sidecar: Sidecar) -> Author:
    """brat records nobody, so the folder says whose work it is. One that we named stands for the name in full."""
    if sidecar.annotation is None:
        return Author(folder or UNNAMED_ANNOTATOR)
    exported = labelling_from(annotation, sidecar.annotation)
    moved = folder not in ("", folder_name(exported))
    own = not moved and exported.status in (Status.DRAFT, Status.SUBMITTED)
    found = [line.rstrip() for line in lines if line]
    rewritten = not sidecar.fingerprint and all(
        found != [line.rstrip() for line in _lines(annotation, closure)] for closure in (False, True)
    )
    return Author(exported.annotator if own and folder else folder or UNNAMED_ANNOTATOR, handled=moved or rewritten)


def _parse(lines: list[str], place: str, report: ImportReport) -> tuple[list[Span], list[Link]]:
    spans, links, faults = [], [], []
    # The characters that the last span's quote lacks. Scripts write a quote's line breaks as they are.
    unquoted = 0
    for number, line in enumerate(lines, 1):
        lacking, unquoted = unquoted, 0
        if found := _TEXT_BOUND.fullmatch(line):
            offsets = [int(offset) for offset in re.split("[ ;]", found[3])]
            spans.append(Span(found[1], min(offsets), max(offsets), found[2], found[4]))
            unquoted = offsets[1] - offsets[0] - len(found[4]) if found[4] and len(offsets) == 2 else 0
        elif found := _RELATION.fullmatch(line):
            ends = (found[5], found[3]) if found[2] == "Arg2" else (found[3], found[5])
            links.append(Link(*ends, found[1]))
        elif found := _EVENT.fullmatch(line):
            # Relations may name it.
            spans.append(Span(found[1], 0, 0, "event"))
        elif len(line) < lacking <= limits.MAX_DOCUMENT_CHARACTERS and not _OTHER.fullmatch(line):
            unquoted = lacking - len(line) - 1
            if line.strip():
                spans[-1] = spans[-1]._replace(quote=f"{spans[-1].quote}\n{line}")
                report.warn(place, "a span's text runs over several lines; the lines are joined")
        elif (found := _NO_OFFSETS.fullmatch(line)) and not is_segment(found[2]):
            spans.append(Span(found[1], 0, 0, found[2]))
        elif line.strip() and not _OTHER.fullmatch(line):
            faults.append(number)
    if faults:
        others = f" (nor are {len(faults) - 1:,} more)" if len(faults) > 1 else ""
        raise InputError(f"line {faults[0]} is not brat standoff{others}: an id, a tab, then the annotation")
    return spans, links


def write(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = False) -> None:
    names = Names()
    with new_zip(stream) as archive:
        archive.writestr("annotation.conf", CONFIGURATION)
        for document in documents:
            for labelling in document.labellings or (None,):
                path = names.path(document, labelling)
                sidecar = sidecar_record(document, labelling)
                if document.text.startswith("\ufeff"):
                    sidecar["leading_feff"] = True
                archive.writestr(f"{path}.txt", document.text)
                archive.writestr(f"{path}.ann", "".join(_lines(labelling.annotation, closure)) if labelling else "")
                archive.writestr(f"{path}.tdag", msgspec.json.encode(sidecar))


def _lines(annotation: Annotation, closure: bool) -> Iterator[str]:
    for number, (start, end) in enumerate(annotation.segments, 1):
        pieces = list(_PIECE.finditer(annotation.text, start, end))
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        yield f"T{number}\t{SEGMENT_LABEL} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"
    for number, (earlier, later) in enumerate(edges_of(annotation, closure), 1):
        yield f"R{number}\t{EDGE_LABEL} Arg1:T{earlier + 1} Arg2:T{later + 1}\t\n"
