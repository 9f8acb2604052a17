"""brat standoff: a .txt and an .ann for each annotation, and our own .tdag for what brat has no place for."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import IO

import msgspec

from inference.corpus import Document, Labelling
from inference.errors import InputError
from inference.formats.corpus_json import edges_of
from inference.formats.plumbing.archives import Names, new_zip
from inference.formats.plumbing.json_syntax import parse_json
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import UNNAMED_ANNOTATOR, ImportReport
from inference.formats.plumbing.sidecar import Sidecar, sidecar_record
from inference.formats.plumbing.sources import Source, decode
from inference.formats.plumbing.spans import EDGE_LABEL, SEGMENT_LABEL, Link, Span, annotation_from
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
_OTHER = re.compile(r"[AMN#*]\S*\t.*|\s*")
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
    folder = PurePath(standoff.name).parent.name.removesuffix(".zip").strip(".") or UNNAMED_ANNOTATOR

    def read_labelling() -> Labelling | None:
        spans, links = _parse(decode(standoff.read(), report.options.encoding)[0])
        countings = [Counting(text), Counting(text, lead=1), Counting(text, crlf_once=True)]
        annotation = annotation_from(text, spans, links, countings, standoff.name, report)
        return sidecar.labelling(annotation, folder) if annotation else None

    report.add(text_file.name, sidecar.document(text_file.path.stem, text, {}), [(standoff.name, read_labelling)])


def _parse(standoff: str) -> tuple[list[Span], list[Link]]:
    spans, links, faults = [], [], []
    for number, line in enumerate(re.split(r"\r\n?|\n", standoff), 1):
        if found := _TEXT_BOUND.fullmatch(line):
            offsets = [int(offset) for offset in re.split("[ ;]", found[3])]
            spans.append(Span(found[1], min(offsets), max(offsets), found[2], found[4]))
        elif found := _RELATION.fullmatch(line):
            ends = (found[5], found[3]) if found[2] == "Arg2" else (found[3], found[5])
            links.append(Link(*ends, found[1]))
        elif found := _EVENT.fullmatch(line):
            # Relations may name it.
            spans.append(Span(found[1], 0, 0, "event"))
        elif not _OTHER.fullmatch(line):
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
