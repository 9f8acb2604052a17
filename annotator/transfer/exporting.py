"""A project as a corpus file, in any format."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import IO, Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, TextChoices
from django.db.models.functions import Length
from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotator import jobs
from annotator.models import Annotation, Document, Job, Kind, Project, StoredFiles, User
from annotator.models.annotations import INTERRUPTED
from annotator.transfer import stored_files
from inference import corpus
from inference.formats.plumbing.archives import file_name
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
# Every annotation is of one of these kinds. Each has the narrowest choice that includes it, if any does.
_KINDS = {
    "gold annotation": (Q(kind=Kind.GOLD) & _SUBMITTED, Work.GOLD),
    "submitted annotation": (Q(kind=Kind.WORK) & _SUBMITTED, Work.SUBMITTED),
    "draft": (Q(kind=Kind.WORK) & (Q(status=Annotation.Status.DRAFT) | INTERRUPTED), Work.ALL),
    "imported proposal": (Q(kind=Kind.PROPOSAL), Work.ALL),
    "unfinished adjudication": (Q(kind=Kind.GOLD) & ~_SUBMITTED, None),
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


@dataclass(frozen=True)
class Contents:
    """What an export holds, and what it does not."""

    documents: int
    annotations: int
    left_out: list[str]

    def __str__(self) -> str:
        held = f"{_counted(self.documents, 'document')} and {_counted(self.annotations, 'annotation')}."
        return f"{held} Left out: {', '.join(self.left_out) or 'nothing'}."


def contents(*, project: Project, choice: Choice) -> Contents:
    return contents_of_each(project=project, choices=[choice])[0]


def contents_of_each(*, project: Project, choices: list[Choice]) -> list[Contents]:
    """The project is counted once for all the choices."""
    by_work = {f"with_{work}": Count("pk", filter=test) for work, test in _BY_COUNTERS.items()}
    with_work = project.documents.aggregate(total=Count("pk"), **by_work)
    total = with_work["total"]
    by_kind = {f"n{number}": Count("pk", filter=test) for number, (test, _) in enumerate(_KINDS.values())}
    counts = dict(zip(_KINDS, project.annotations.aggregate(**by_kind).values(), strict=True))
    each = []
    for choice in choices:
        included = _included(choice.work)
        left_out = [_counted(count, kind) for kind, count in counts.items() if count and kind not in included]
        if choice.work in _BY_COUNTERS:
            documents = with_work[f"with_{choice.work}"]
        else:
            documents = total if _has_bare_documents(choice) else _documents(project, choice).count()
        if documents < total:
            left_out.append(f"{_counted(total - documents, 'document')} with no such annotation")
        each.append(Contents(documents, sum(counts[kind] for kind in included), left_out))
    return each


def is_large(*, project: Project, choice: Choice) -> bool:
    held = contents(project=project, choice=choice)
    if held.documents + held.annotations * _SLOWER_THAN_JSON.get(choice.format, 1) > LARGE:
        return True
    # Pairs grow with the square of a document's length.
    long = _documents(project, choice).alias(length=Length("text")).filter(length__gt=_LONG_CHARACTERS)
    return (choice.closure or choice.format == "csv") and long.exists()


def name_of(*, project: Project, choice: Choice) -> str:
    return file_name(project.name) + write_format(choice.format).suffix


def export_corpus(*, project: Project, choice: Choice, progress: Callable[[int], None] = lambda _: None) -> IO[bytes]:
    """The whole export, so that a fault midway is an error and not a short file. It vanishes when closed."""
    stream = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        write_corpus(_values(project, choice, progress), stream, format=choice.format, closure=choice.closure)
    except BaseException:
        stream.close()
        raise
    stream.seek(0)
    return stream


def start(*, project: Project, user: User, choice: Choice) -> Job:
    title = f"Export as {write_format(choice.format).title}"
    return jobs.start(project=project, user=user, title=title, function=export_job, arguments=asdict(choice))


def export_job(job: Job, **chosen: Any) -> dict[str, Any]:
    project, choice = job.project, Choice(**chosen)
    held, name = contents(project=project, choice=choice), name_of(project=project, choice=choice)
    jobs.report(job, done=0, total=held.documents)
    download = StoredFiles(purpose=StoredFiles.Purpose.DOWNLOAD, project=project)
    with export_corpus(project=project, choice=choice, progress=lambda done: jobs.report(job, done=done)) as stream:
        stored_files.store(download, [(name, stream)])
    return {
        "message": f"Exported {held} The file is kept for a day.",
        "link": {"label": f"Download {name}", "url": reverse("download", args=[download.pk])},
        "download": download.pk,
        **asdict(held),
    }


def _values(project: Project, choice: Choice, progress: Callable[[int], None]) -> Iterator[corpus.Document]:
    """In short reads, so that memory stays flat and no transaction stays open."""
    documents = (
        _documents(project, choice).only("external_id", "text", "meta", "date", "patient", "candidates").order_by("pk")
    )
    annotations = _annotations(choice.work).prefetch_related("annotator").defer("created", "updated", "submitted_at")
    last = done = 0
    while batch := {document.pk: document for document in documents.filter(pk__gt=last)[:_BATCH]}:
        labellings = defaultdict(list)
        for annotation in annotations.filter(document__in=list(batch)).order_by("pk"):
            annotation.document = batch[annotation.document_id]
            labellings[annotation.document_id].append(annotation.to_labelling())
        yield from (document.to_value(labellings[pk]) for pk, document in batch.items())
        last, done = max(batch), done + len(batch)
        progress(done)


def _documents(project: Project, choice: Choice) -> QuerySet[Document]:
    documents = Document.objects.filter(project=project)
    if _has_bare_documents(choice):
        return documents
    return documents.filter(Exists(_annotations(choice.work).filter(document=OuterRef("pk"))))


def _has_bare_documents(choice: Choice) -> bool:
    return choice.work == Work.ALL and write_format(choice.format).lossless


def _annotations(work: str) -> QuerySet[Annotation]:
    return Annotation.objects.filter(Q(*(_KINDS[kind][0] for kind in _included(work)), _connector=Q.OR))


def _included(work: str) -> list[str]:
    narrower = Work.values[Work.values.index(work) :]
    return [kind for kind, (_, narrowest) in _KINDS.items() if narrowest in narrower]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
