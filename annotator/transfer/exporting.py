"""A project as a corpus file, in any format."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import IO, Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, TextChoices
from django.db.models.functions import Length
from django.urls import reverse

from annotator import access_log, jobs
from annotator.access_log import Event
from annotator.core.wording import counted
from annotator.models import Annotation, Document, Job, Kind, Project, StoredFiles, User
from annotator.models.annotations import INTERRUPTED
from annotator.transfer import stored_files
from inference import corpus
from inference.formats.plumbing.archives import file_name
from inference.formats.splitting import Split, write_parts
from inference.formats.writing import write_corpus, write_format

_BATCH = 200
# Documents and annotations that are written as JSON in about a second. A request waits for no more.
LARGE = 6_000
_LONG_CHARACTERS = 20_000
_SLOWER_THAN_JSON = {"brat": 3, "timeml": 3, "graphml": 5, "dot": 8, "csv": 10, "svg": 40}


class Work(TextChoices):
    ALL = "all", "Everything"
    SUBMITTED = "submitted", "Submitted work and gold"
    GOLD = "gold", "Gold only"


_SUBMITTED = Q(status=Annotation.Status.SUBMITTED)
_CUT_ONLY = Q(layers=corpus.Layers.SEGMENTS)
# Every annotation is of one of these kinds. Each has the narrowest choice that includes it, if any does.
_KINDS = {
    "gold annotation": (Q(kind=Kind.GOLD) & _SUBMITTED, Work.GOLD),
    "submitted annotation": (Q(kind=Kind.WORK) & _SUBMITTED, Work.SUBMITTED),
    "draft": (Q(kind=Kind.WORK) & (Q(status=Annotation.Status.DRAFT) | INTERRUPTED), Work.ALL),
    "imported proposal": (Q(kind=Kind.PROPOSAL), Work.ALL),
    "unfinished adjudication": (Q(kind=Kind.GOLD) & ~_SUBMITTED, None),
    "practice annotation": (Q(kind=Kind.PRACTICE), None),
    "skipped assignment": (Q(kind=Kind.WORK, status=Annotation.Status.SKIPPED) & ~INTERRUPTED, None),
}
# The documents that have such work, told from their counters, which is far quicker than from their annotations.
_ANY_GOLD = Q(has_gold=True) | Q(settled=True)
_BY_COUNTERS: dict[str, Q] = {Work.GOLD: _ANY_GOLD, Work.SUBMITTED: _ANY_GOLD | Q(submitted__gt=0)}


@dataclass(frozen=True)
class Choice:
    format: str = "json"
    work: str = Work.ALL
    closure: bool = False
    # The shares of train, dev and test, such as 80/10/10; or blank for one file.
    split: str = ""


@dataclass(frozen=True)
class Contents:
    """What an export holds, and what it does not. `parts` has the number of documents in each, if it is split."""

    documents: int
    annotations: int
    left_out: list[str]
    parts: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        held = f"{counted(self.documents, 'document')} and {counted(self.annotations, 'annotation')}."
        parts = ", ".join(f"{count:,} in {name}" for name, count in self.parts.items())
        return f"{held}{parts and f' Documents: {parts}.'} Left out: {', '.join(self.left_out) or 'nothing'}."


def contents(*, project: Project, choice: Choice) -> Contents:
    [held] = contents_of_each(project=project, choices=[choice])
    return (
        replace(held, parts={name: len(ids) for name, ids in _parts(project, choice).items()}) if choice.split else held
    )


def contents_of_each(*, project: Project, choices: list[Choice]) -> list[Contents]:
    """The project is counted once for all the choices."""
    by_work = {f"with_{work}": Count("pk", filter=test) for work, test in _BY_COUNTERS.items()}
    with_work = project.documents.aggregate(total=Count("pk"), **by_work)
    total = with_work["total"]
    counts, cut_only = _count_kinds(project.annotations.all()), _count_kinds(project.annotations.filter(_CUT_ONLY))
    annotated: dict[tuple[str, bool], int] = {(work, False): with_work[f"with_{work}"] for work in _BY_COUNTERS}
    each = []
    for choice in choices:
        included = _included(choice.work)
        left_out = [counted(count, kind) for kind, count in counts.items() if count and kind not in included]
        unordered = sum(cut_only[kind] for kind in included) if write_format(choice.format).needs_order else 0
        if unordered:
            left_out.append(f"{counted(unordered, 'annotation')} of segments alone")
        key = (choice.work, bool(unordered))
        if not (_has_bare_documents(choice) or key in annotated):
            annotated[key] = _documents(project, choice).count()
        documents = total if _has_bare_documents(choice) else annotated[key]
        if documents < total:
            left_out.append(f"{counted(total - documents, 'document')} with no such annotation")
        each.append(Contents(documents, sum(counts[kind] for kind in included) - unordered, left_out))
    return each


def is_large(*, project: Project, choice: Choice) -> bool:
    held = contents(project=project, choice=choice)
    if held.documents + held.annotations * _SLOWER_THAN_JSON.get(choice.format, 1) > LARGE:
        return True
    # Pairs grow with the square of a document's length.
    long = _documents(project, choice).alias(length=Length("text")).filter(length__gt=_LONG_CHARACTERS)
    return (choice.closure or choice.format == "csv") and long.exists()


def name_of(*, project: Project, choice: Choice) -> str:
    suffix = write_format(choice.format).suffix
    return file_name(project.name) + (f"{suffix.removesuffix('.zip')}.split.zip" if choice.split else suffix)


def media_type(choice: Choice) -> str:
    return "application/zip" if choice.split else write_format(choice.format).media_type


def export_corpus(*, project: Project, choice: Choice, progress: Callable[[int], None] = lambda _: None) -> IO[bytes]:
    """The whole export, so that a fault midway is an error and not a short file. It vanishes when closed."""
    return _export(project, choice, progress)[0]


def _export(project: Project, choice: Choice, progress: Callable[[int], None]) -> tuple[IO[bytes], list[str]]:
    """The file, and the ids of its documents, which are logged."""
    names: list[str] = []

    def advance(documents: list[str]) -> None:
        names.extend(documents)
        progress(len(names))

    def written(ids: list[int]) -> IO[bytes]:
        documents = _values(ids, choice, advance)
        return _spooled(lambda stream: write_corpus(documents, stream, format=choice.format, closure=choice.closure))

    def parts() -> Iterator[tuple[str, IO[bytes]]]:
        for name, ids in _parts(project, choice).items():
            with written(ids) as part:
                yield name, part

    if choice.split:
        file = _spooled(lambda stream: write_parts(parts(), stream, write_format(choice.format).suffix))
    else:
        file = written(list(_documents(project, choice).order_by("pk").values_list("pk", flat=True)))
    detail = f"{write_format(choice.format).title}; work: {choice.work}"
    access_log.record(Event.EXPORTED, detail, project=project, documents=names)
    return file, names


def start(*, project: Project, user: User, choice: Choice) -> Job:
    title = f"Export as {write_format(choice.format).title}"
    return jobs.start(project=project, user=user, title=title, function=export_job, arguments=asdict(choice))


def export_job(job: Job, **chosen: Any) -> dict[str, Any]:
    project, choice = job.project, Choice(**chosen)
    held, name = contents(project=project, choice=choice), name_of(project=project, choice=choice)
    jobs.report(job, done=0, total=held.documents, message="Writing the documents")
    with access_log.job_of(job.user):
        stream, names = _export(project, choice, lambda done: jobs.report(job, done=done))
    download = StoredFiles(purpose=StoredFiles.Purpose.DOWNLOAD, project=project, options={"documents": names})
    with stream:
        stored_files.store(download, [(name, stream)])
    return {
        "message": f"Exported {held} The file is kept for a day.",
        "link": {"label": f"Download {name}", "url": reverse("download", args=[download.pk])},
        "download": download.pk,
        **asdict(held),
    }


def _spooled(write: Callable[[IO[bytes]], None]) -> IO[bytes]:
    stream = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        write(stream)
    except BaseException:
        stream.close()
        raise
    stream.seek(0)
    return stream


def _parts(project: Project, choice: Choice) -> dict[str, list[int]]:
    """The documents of each part that has a share."""
    split = Split.parse(choice.split)
    parts: dict[str, list[int]] = {name: [] for name, share in split._asdict().items() if share}
    for pk, patient, hash in _documents(project, choice).order_by("pk").values_list("pk", "patient", "wording_hash"):
        parts[split.part_of(patient, hash)].append(pk)
    return parts


def _values(ids: list[int], choice: Choice, progress: Callable[[list[str]], None]) -> Iterator[corpus.Document]:
    """In short reads, so that memory stays flat and no transaction stays open. `progress` is told of each batch."""
    documents = Document.objects.only("external_id", "text", "meta", "date", "patient", "candidates").order_by("pk")
    annotations = _annotations(choice).prefetch_related("annotator").defer("created", "updated", "submitted_at")
    for start in range(0, len(ids), _BATCH):
        batch = {document.pk: document for document in documents.filter(pk__in=ids[start : start + _BATCH])}
        labellings = defaultdict(list)
        for annotation in annotations.filter(document__in=list(batch)).order_by("pk"):
            annotation.document = batch[annotation.document_id]
            labellings[annotation.document_id].append(annotation.to_labelling())
        yield from (document.to_value(labellings[pk]) for pk, document in batch.items())
        progress([document.external_id for document in batch.values()])


def _documents(project: Project, choice: Choice) -> QuerySet[Document]:
    documents = Document.objects.filter(project=project)
    if _has_bare_documents(choice):
        return documents
    return documents.filter(Exists(_annotations(choice).filter(document=OuterRef("pk"))))


def _has_bare_documents(choice: Choice) -> bool:
    return choice.work == Work.ALL and write_format(choice.format).lossless


def _annotations(choice: Choice) -> QuerySet[Annotation]:
    chosen = Annotation.objects.filter(Q(*(_KINDS[kind][0] for kind in _included(choice.work)), _connector=Q.OR))
    return chosen.exclude(_CUT_ONLY) if write_format(choice.format).needs_order else chosen


def _count_kinds(annotations: QuerySet[Annotation]) -> dict[str, int]:
    by_kind = {f"n{number}": Count("pk", filter=test) for number, (test, _) in enumerate(_KINDS.values())}
    return dict(zip(_KINDS, annotations.aggregate(**by_kind).values(), strict=True))


def _included(work: str) -> list[str]:
    narrower = Work.values[Work.values.index(work) :]
    return [kind for kind, (_, narrowest) in _KINDS.items() if narrowest in narrower]
