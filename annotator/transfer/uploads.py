"""An import from a page or the API: files are uploaded, previewed as often as needed, then imported."""

import hashlib
import io
import json
from collections.abc import Sequence
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.urls import reverse

from annotator import access_log, jobs
from annotator.access_log import Event
from annotator.core.errors import ConflictError
from annotator.models import Job, Project, StoredFiles, User
from annotator.transfer import import_summary, importing, stored_files
from annotator.transfer.import_plan import Plan, make_plan
from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.report import ReadOptions
from inference.formats.plumbing.sources import Source, open_zip, with_folders
from inference.formats.plumbing.text_variants import wording

OPTIONS = ("format", "encoding", "text_column", "id_column", "sheet", "header_row", "relations", "repeated_texts")
# Bytes, unpacked, that are read in about a second. A request waits for no more.
LARGE = 2 * 1024**2
# A corpus of events is slower by the byte, because the model runs on each of its texts.
_EVENT_SUFFIXES, _EVENT_COST = (".xml", ".tml", ".xmi"), 20
# How much of a job's bar is reading, in percent. The rest is checking against the project, and storing.
_READING = 85
GONE = "The files are no longer kept: they were imported, discarded, or left for more than a day."


def receive(
    *,
    project: Project,
    files: Sequence["UploadedFile[bytes]"],
    paths: Sequence[str] = (),
    text: str = "",
    identifier: str = "",
    **options: Any,
) -> StoredFiles:
    """Keep files and pasted text. Files from a folder come with their `paths`, which begin with the folder's name."""
    if paths and len(paths) != len(files):
        raise InputError("The folder's files did not all arrive. Choose it again.")
    names = paths or [file.name or "upload" for file in files]
    streams: list[tuple[str, IO[bytes]]] = list(zip(names, files, strict=True))
    if text.strip():
        if "/" in identifier or "\\" in identifier:
            raise InputError("The id of a pasted text cannot hold a slash.")
        digest = hashlib.sha256(wording(text).encode(errors="replace")).hexdigest()
        name = identifier.strip() or f"pasted-{digest[:8]}"
        streams.append((f"{name}.txt", io.BytesIO(text.encode(errors="replace"))))
    if not streams:
        raise InputError("Choose a file or paste a text.")
    size = sum(stream.seek(0, io.SEEK_END) for _, stream in streams)
    if size > limits.MAX_UPLOAD_BYTES:
        raise InputError(
            f"The upload is larger than the limit of {limits.MAX_UPLOAD_BYTES >> 20} MB. Send it in parts."
        )
    large = size > LARGE or sum(_cost(name, stream) for name, stream in streams) > LARGE
    upload = StoredFiles(purpose=StoredFiles.Purpose.UPLOAD, project=project, large=large, options=_chosen(options))
    stored_files.store(upload, streams)
    return upload


def preview(*, upload: StoredFiles, user: User, **options: Any) -> None:
    """Read the files, with any new options. For a large upload this only starts `upload.job`."""
    _check_idle(upload)
    upload.options = _chosen(upload.options | options)
    upload.preview = None if upload.large else import_summary.preview(_plan(upload))
    if not _kept(upload.pk).update(options=upload.options, preview=upload.preview):
        raise ConflictError(GONE)
    if upload.large:
        _start(upload, user, f"Read {upload}", preview_job)


def log_preview(upload: StoredFiles) -> None:
    """A preview shows samples of texts that are not documents yet."""
    access_log.record(Event.OPENED, f"The preview of upload {upload.pk}", project=upload.project)


def version_of(upload: StoredFiles) -> str:
    """It changes with the options, so that a page can say which preview its reader saw."""
    return hashlib.sha256(json.dumps(upload.options, sort_keys=True).encode()).hexdigest()[:16]


def confirm(*, upload: StoredFiles, user: User, skip_invalid: bool) -> dict[str, Any] | Job:
    """Import the files and drop them. Gives the outcome or, for a large upload, the job."""
    _check_idle(upload)
    if upload.large:
        return _start(upload, user, f"Import {upload}", import_job, skip_invalid=skip_invalid)
    return _import(upload, _plan(upload), skip_invalid)


def discard(*, upload: StoredFiles) -> None:
    _check_idle(upload)
    stored_files.empty(upload, ending="These files were discarded, and nothing was imported.")


def preview_job(job: Job, *, upload: int) -> dict[str, Any]:
    _kept(upload).update(preview=import_summary.preview(_plan(_still_there(upload), job)))
    link = {"label": "See what was found", "url": reverse("upload", args=[upload])}
    return {"message": "The files have been read. Nothing is imported yet.", "link": link}


def import_job(job: Job, *, upload: int, skip_invalid: bool) -> dict[str, Any]:
    stored = _still_there(upload)
    plan = _plan(stored, job)
    jobs.report(job, done=_READING, message=f"Storing {plan.additions or 'nothing new'}")
    link = {"label": "Go to the documents", "url": reverse("documents", args=[job.project_id])}
    return _import(stored, plan, skip_invalid) | {"link": link}


def _import(upload: StoredFiles, plan: Plan, skip_invalid: bool) -> dict[str, Any]:
    try:
        importing.carry_out(project=upload.project, plan=plan, skip_invalid=skip_invalid)
    except importing.RefusedImportError:
        _kept(upload.pk).update(preview=import_summary.preview(plan))
        raise
    outcome = import_summary.outcome(plan)
    stored_files.empty(upload, ending=f"This import is done. {outcome['message']}")
    return outcome


def _plan(upload: StoredFiles, job: Job | None = None) -> Plan:
    def report(share: float, documents: int) -> None:
        if job:
            message = f"Read {documents:,} documents" if documents else "Reading the files"
            jobs.report(job, done=int(share * _READING), total=100, message=message)

    report(0, 0)
    contents = io.BytesIO()
    contents.writelines(stored_files.chunks(upload))
    if contents.tell() != upload.size:  # Someone else is importing or discarding them just now.
        raise ConflictError(GONE)
    contents.seek(0)
    sources = [Source.from_bytes(file["name"], contents.read(file["size"])) for file in upload.files]
    contents.close()
    chosen = dict(upload.options)
    repeated_texts = chosen.pop("repeated_texts", "")
    options = ReadOptions(**chosen, progress=report)
    return make_plan(
        project=upload.project, inputs=with_folders(sources), options=options, repeated_texts=repeated_texts
    )


def _start(upload: StoredFiles, user: User, title: str, function: jobs.Work, **arguments: Any) -> Job:
    arguments["upload"] = upload.pk
    upload.job = job = jobs.start(
        project=upload.project, user=user, title=title, function=function, arguments=arguments
    )
    upload.save(update_fields=["job"])
    return job


def _check_idle(upload: StoredFiles) -> None:
    jobs.fail_stale_jobs()
    if upload.job and upload.job.is_active:
        raise ConflictError("These files are still being read or imported.", details={"job": upload.job_id})


def _kept(upload_id: int) -> QuerySet[StoredFiles]:
    return StoredFiles.objects.filter(pk=upload_id).exclude(files=[])


def _still_there(upload_id: int) -> StoredFiles:
    upload = _kept(upload_id).first()
    if upload is None:
        raise InputError(GONE)
    return upload


def _chosen(options: dict[str, Any]) -> dict[str, Any]:
    """Header row 0 is a choice: the table has no header."""
    return {name: options[name] for name in OPTIONS if options.get(name) not in (None, "", {})}


def _cost(name: str, stream: IO[bytes]) -> int:
    """How long a file takes to read, in bytes of plain text."""
    stream.seek(0)
    data = stream.read()
    try:
        members = [(member.filename, member.file_size) for member in open_zip(data).infolist()]
    except InputError:
        members = []
    if not name.lower().endswith(".zip"):  # An Office file is XML inside, too.
        members = [("", size) for _, size in members]
    sizes = [(name, len(data)), *members]
    return sum(size * (_EVENT_COST if each.lower().endswith(_EVENT_SUFFIXES) else 1) for each, size in sizes)
