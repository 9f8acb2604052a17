"""An import from a page or the API: files are uploaded, previewed as often as needed, then imported."""

import hashlib
import io
from collections.abc import Sequence
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse

from annotator import jobs
from annotator.core.errors import ConflictError
from annotator.models import Job, Project, StoredFiles, User
from annotator.transfer import importing, stored_files
from annotator.transfer.import_plan import Plan, make_plan
from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.report import ReadOptions
from inference.formats.plumbing.sources import Source, open_zip, unpacked_size
from inference.formats.plumbing.text_variants import wording

OPTIONS = ("format", "encoding", "text_column", "id_column")
# Bytes, unpacked, that are read in about a second. A request waits for no more.
LARGE = 2 * 1024**2


def receive(
    *, project: Project, files: Sequence["UploadedFile[bytes]"], text: str = "", identifier: str = "", **options: str
) -> StoredFiles:
    """Keep files and pasted text. Without an id, a text is named after its content, so that it is added once."""
    streams: list[tuple[str, IO[bytes]]] = [(file.name or "upload", file) for file in files]
    if text.strip():
        if "/" in identifier or "\\" in identifier:
            raise InputError("The id of a pasted text cannot hold a slash.")
        digest = hashlib.sha256(wording(text).encode(errors="replace")).hexdigest()
        name = identifier.strip() or f"pasted-{digest[:8]}"
        streams.append((f"{name}.txt", io.BytesIO(text.encode(errors="replace"))))
    if not streams:
        raise InputError("Choose a file or paste a text.")
    sizes = [stream.seek(0, io.SEEK_END) for _, stream in streams]
    if sum(sizes) > limits.MAX_UPLOAD_BYTES:
        raise InputError(
            f"The upload is larger than the limit of {limits.MAX_UPLOAD_BYTES >> 20} MB. Send it in parts."
        )
    large = sum(sizes) > LARGE or sum(sizes) + sum(_unpacked_size(stream) for _, stream in streams) > LARGE
    upload = StoredFiles(purpose=StoredFiles.Purpose.UPLOAD, project=project, large=large, options=_chosen(options))
    stored_files.store(upload, streams)
    return upload


def preview(*, upload: StoredFiles, user: User, **options: str) -> None:
    """Read the files, with any new options. For a large upload this only starts `upload.job`."""
    _check_idle(upload)
    upload.options, upload.preview = _chosen(upload.options | options), None
    if not upload.large:
        upload.preview = _plan(upload).report()
    upload.save(update_fields=["options", "preview"])
    if upload.large:
        _start(upload, user, f"Read {upload}", preview_job)


def confirm(*, upload: StoredFiles, user: User, skip_invalid: bool) -> dict[str, Any] | Job:
    """Import the files and drop them. Gives the outcome or, for a large upload, the job."""
    _check_idle(upload)
    if upload.large:
        return _start(upload, user, f"Import {upload}", import_job, skip_invalid=skip_invalid)
    return _import(upload, _plan(upload), skip_invalid)


def discard(*, upload: StoredFiles) -> None:
    _check_idle(upload)
    stored_files.discard(upload)


def preview_job(job: Job, *, upload: int) -> dict[str, Any]:
    plan = _plan(_still_there(upload), job)
    StoredFiles.objects.filter(pk=upload).update(preview=plan.report())
    link = {"label": "See what was found", "url": reverse("upload", args=[upload])}
    return {"message": "The files have been read. Nothing is imported yet.", "link": link}


def import_job(job: Job, *, upload: int, skip_invalid: bool) -> dict[str, Any]:
    stored = _still_there(upload)
    plan = _plan(stored, job)
    jobs.report(job, message=f"Storing {plan.additions or 'nothing new'}")
    link = {"label": "Go to the documents", "url": reverse("documents", args=[job.project_id])}
    return _import(stored, plan, skip_invalid) | {"link": link}


def _import(upload: StoredFiles, plan: Plan, skip_invalid: bool) -> dict[str, Any]:
    try:
        importing.carry_out(project=upload.project, plan=plan, skip_invalid=skip_invalid)
    except importing.RefusedImportError as refusal:
        StoredFiles.objects.filter(pk=upload.pk).update(preview=refusal.details)
        raise
    stored_files.discard(upload)
    return importing.outcome(plan)


def _plan(upload: StoredFiles, job: Job | None = None) -> Plan:
    contents = io.BytesIO()
    contents.writelines(stored_files.chunks(upload))
    contents.seek(0)
    sources = [Source.from_bytes(file["name"], contents.read(file["size"])) for file in upload.files]
    contents.close()

    def report(share: float, documents: int) -> None:
        if job:
            jobs.report(job, done=int(share * 100), total=100, message=f"Read {documents:,} documents")

    return make_plan(project=upload.project, inputs=sources, options=ReadOptions(**upload.options, progress=report))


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


def _still_there(upload_id: int) -> StoredFiles:
    upload = StoredFiles.objects.filter(pk=upload_id).exclude(files=[]).first()
    if upload is None:
        raise InputError("The files are no longer kept: they were imported, discarded, or left for more than a day.")
    return upload


def _chosen(options: dict[str, str]) -> dict[str, str]:
    return {name: options[name] for name in OPTIONS if options.get(name)}


def _unpacked_size(stream: IO[bytes]) -> int:
    stream.seek(0)
    try:
        return unpacked_size(open_zip(stream.read()))
    except InputError:
        return 0
