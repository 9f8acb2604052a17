"""What reading some files found: the good documents, and every fault and warning with its place."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from inference import limits
from inference.corpus import Document, Labelling, Status
from inference.errors import InputError
from inference.formats.plumbing.checks import check_document, check_labelling, printable
from inference.formats.plumbing.progress import Progress
from inference.formats.plumbing.sources import Source, decode, open_zip, unpacked_size
from inference.formats.plumbing.text_variants import difference, retyped

if TYPE_CHECKING:
    from inference.proposing.proposer import Proposer

# Who made an annotation, where the file does not say.
UNNAMED_ANNOTATOR = "imported"
# How many files a preview describes.
LISTED_FILES = 20
# Makes a labelling when called, or gives None where there turns out to be none.
LabellingReader = Callable[[], Labelling | None]
_FLAG = re.compile(r" \(--[a-z-]+(?: [^()]+)?\)$")


class ImportTooLargeError(Exception):
    """A limit on the whole import is passed, so reading stops. Not an InputError, which is noted and read past."""


class Diagnostic(NamedTuple):
    """A message may end with a command's flag in brackets, as in “choose the sheet (--sheet)”."""

    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"

    def without_flag(self) -> "Diagnostic":
        """As a page or the API gives it."""
        return Diagnostic(self.place, _FLAG.sub("", self.message))


def _default_model() -> "Proposer":
    from inference.learning.model import load_model

    return load_model()


@dataclass(frozen=True)
class ReadOptions:
    """What a person may say in place of our recognising it."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    # As a spreadsheet numbers it; 0 for a table with no header.
    header_row: int | None = None
    # What other tools' relation labels mean: before, after or ignore.
    relations: Mapping[str, str] = field(default_factory=dict)
    # What the segments of text marked with ##### count as.
    marked_status: Status = Status.SUBMITTED
    # Gives the model onto whose segments the links of a corpus of events are projected.
    proposer: Callable[[], "Proposer"] = _default_model
    # Told the share of the files and the number of documents read, now and then.
    progress: Callable[[float, int], None] = lambda share, documents: None


class Grid(NamedTuple):
    """The top of a table: each row's number and cells."""

    sheet: str
    header_row: int
    rows: list[tuple[int, list[str]]]


@dataclass
class FileSummary:
    """How one file was read. Only tables and JSON records have columns."""

    name: str
    format: str = ""
    encoding: str = ""
    documents: int = 0
    columns: list[str] = field(default_factory=list)
    text_column: str = ""
    id_column: str = ""
    sheets: list[str] = field(default_factory=list)
    grid: Grid | None = None
    # Whether a fault ended the reading after some of its documents.
    cut_short: bool = False


@dataclass
class ImportReport:
    options: ReadOptions = field(default_factory=ReadOptions)
    documents: dict[str, Document] = field(default_factory=dict)
    # Where each document was first met.
    places: dict[str, str] = field(default_factory=dict)
    # The ids that nobody gave the document: a file's name; and a row's number or another tool's serial number.
    file_ids: set[str] = field(default_factory=set)
    serial_ids: set[str] = field(default_factory=set)
    files: list[FileSummary] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    # The labels of the relations between segments in other tools' files.
    relation_labels: Counter[str] = field(default_factory=Counter)
    # The links of corpora of events, by what became of them.
    link_outcomes: Counter[str] = field(default_factory=Counter)
    _ids_by_text: dict[str, str] = field(default_factory=dict)
    _unpacked: int = 0
    _labellings: int = 0

    @property
    def file(self) -> FileSummary:
        """The file being read."""
        return self.files[-1]

    @cached_property
    def progress(self) -> Progress:
        return Progress(lambda share: self.options.progress(share, len(self.documents)))

    @cached_property
    def proposer(self) -> "Proposer":
        return self.options.proposer()

    def file_id(self, identifier: str) -> str:
        """Note that an id is only a file's name, and give it back."""
        self.file_ids.add(identifier)
        return identifier

    def serial_id(self, identifier: str) -> str:
        """Note that an id only counts rows or records, and give it back."""
        self.serial_ids.add(identifier)
        return identifier

    def decode(self, data: bytes) -> str:
        text, self.file.encoding = decode(data, self.options.encoding)
        if not (self.options.encoding or self.file.encoding.startswith("utf")):
            advice = "if accents or other scripts look wrong, name its encoding (--encoding)"
            self.warn(self.file.name, f"it is not Unicode, so it is read as {self.file.encoding}; {advice}")
        return text

    def load(self, source: Source) -> Source:
        """The file in memory, counted against the limit for the whole import."""
        data = source.read()
        if not source.zipped:
            self._weigh(source, len(data))
        return replace(source, read=lambda: data)

    def open_zip(self, source: Source) -> zipfile.ZipFile:
        """Open a zip or an Office file. What it unpacks to is counted at once, in place of its own size."""
        archive = open_zip(data := source.read())
        self._weigh(source, unpacked_size(archive) - len(data))
        return archive

    def _weigh(self, source: Source, size: int) -> None:
        self._unpacked += size
        if self._unpacked > limits.MAX_UNPACKED_BYTES:
            most = limits.MAX_UNPACKED_BYTES >> 20
            raise ImportTooLargeError(source.name, f"unpacked, the import passes the limit of {most} MB; split it")

    def grouped_warnings(self) -> list[Diagnostic]:
        """Each warning once, at its first place, with a count of the others."""
        places = defaultdict(list)
        for place, message in self.warnings:
            places[message].append(place)
        return [
            Diagnostic(f"{first} and {len(others):,} more" if others else first, message)
            for message, (first, *others) in places.items()
        ]

    def warn(self, place: str, message: str) -> None:
        self.warnings.append(Diagnostic(printable(place), printable(message)))

    def fault(self, place: str, message: str) -> None:
        self.faults.append(Diagnostic(printable(place), printable(message)))
        if len(self.faults) > limits.MAX_FAULTS:
            raise ImportTooLargeError(place, f"reading stopped after {limits.MAX_FAULTS:,} faults")

    @contextmanager
    def attempt(self, place: str, *, whole_file: bool = False) -> Iterator[None]:
        """Note an InputError as a fault at `place`, and carry on after the block.

        One that ends a `whole_file` after some of its documents says so, or it would pass for one bad document.
        """
        file = self.file if whole_file else None
        before = file.documents if file else 0
        try:
            yield
        except InputError as error:
            message = str(error)
            if file and file.documents > before:
                file.cut_short = True
                message = (
                    f"reading stopped after document {file.documents - before:,}, and the rest is left out: {error}"
                )
            self.fault(place, message)

    def add(self, place: str, document: Document, readers: Iterable[tuple[str, LabellingReader]] = ()) -> None:
        """Keep a document with the labellings that can be read, each reader being given with its place.

        A document whose labellings are all faulty is left out, or it would pass for one that nobody has annotated.
        One that was met before gains the new labellings.
        """
        check_document(document)
        faults_before = len(self.faults)
        known = self.documents.get(document.id)
        if known and (differing := difference(known.text, document.text)):
            where = f"in {self.places[document.id]}; {differing}"
            raise InputError(f"the id “{document.id}” is also used for another text, {where}")
        labellings = list(known.labellings if known else ())
        for labelling_place, read in readers:
            with self.attempt(labelling_place):
                if labelling := read():
                    check_labelling(labelling)
                    if known:
                        [labelling] = retyped(replace(document, labellings=(labelling,)), known.text).labellings
                    _include(labelling, labellings)
        if len(self.faults) > faults_before and not labellings:
            return
        if known:
            document = self._merged(place, known, retyped(document, known.text))
        elif self._ids_by_text.setdefault(document.text, document.id) != document.id:
            self.warn(place, "an earlier document has the same text under another id; both are kept")
        self.documents[document.id] = replace(document, labellings=tuple(labellings)) if labellings else document
        self.places.setdefault(document.id, place)
        self.file.documents += 1
        self._count(place, len(labellings) - len(known.labellings if known else ()))

    def _merged(self, place: str, known: Document, document: Document) -> Document:
        if document.meta | known.meta != known.meta | document.meta:
            self.warn(place, "the same document came earlier with other meta, which is kept")
        candidates = document.candidates if known.candidates is None else known.candidates
        return replace(known, meta=document.meta | known.meta, candidates=candidates)

    def _count(self, place: str, labellings: int) -> None:
        self._labellings += labellings
        if len(self.documents) > limits.MAX_DOCUMENTS or self._labellings > limits.MAX_ANNOTATIONS:
            most = f"{limits.MAX_DOCUMENTS:,} documents and {limits.MAX_ANNOTATIONS:,} annotations"
            raise ImportTooLargeError(place, f"one import may hold {most}; import the rest separately")


def _include(labelling: Labelling, labellings: list[Labelling]) -> None:
    """Add a labelling unless it is there. A person has one for each layer, besides any gold."""
    theirs = [other for other in labellings if other.annotator == labelling.annotator]
    if labelling in theirs:
        return
    work = (Status.DRAFT, Status.SUBMITTED)
    if labelling.status in work and any(
        other.status in work and other.origin.layers == labelling.origin.layers for other in theirs
    ):
        raise InputError(f"“{labelling.annotator}” has another, different annotation of this document")
    labellings.append(labelling)
