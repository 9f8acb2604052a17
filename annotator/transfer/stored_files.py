"""Storing and fetching the bytes of uploads and downloads."""

import mimetypes
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import IO

from django.db.models import Q
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.http import content_disposition_header

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.models import Chunk, Role, StoredFiles

LIFETIME = timedelta(days=1)
_CHUNK_BYTES = 2 * 1024**2


def store(stored: StoredFiles, files: Iterable[tuple[str, IO[bytes]]]) -> None:
    """Each chunk is its own transaction. `files` is set last, and until then nobody can fetch them."""
    for expired in StoredFiles.objects.filter(created__lt=timezone.now() - LIFETIME):
        discard(expired)
    stored.save()
    pending, listed = bytearray(), []
    for name, stream in files:
        stream.seek(0)
        while data := stream.read(_CHUNK_BYTES):
            pending += data
            if len(pending) >= _CHUNK_BYTES:
                Chunk.objects.create(stored=stored, data=bytes(pending))
                pending.clear()
        listed.append({"name": name, "size": stream.tell()})
    Chunk.objects.create(stored=stored, data=bytes(pending))
    stored.files = listed
    stored.save(update_fields=["files"])


def get(user: access.Visitor, purpose: StoredFiles.Purpose, stored_id: int, *, or_emptied: bool = False) -> StoredFiles:
    found = StoredFiles.objects.filter(purpose=purpose, created__gte=timezone.now() - LIFETIME)
    whole = ~Q(files=[])
    stored = get_object_or_404(
        found.filter(whole | Q(preview__has_key="ending") if or_emptied else whole), pk=stored_id
    )
    stored.project = access.get_project(user, stored.project_id, Role.MANAGER)
    return stored


def chunks(stored: StoredFiles) -> Iterator[bytes]:
    for pk in _chunk_ids(stored):
        yield bytes(Chunk.objects.get(pk=pk).data)


def as_response(stored: StoredFiles) -> StreamingHttpResponse:
    name = stored.files[0]["name"]
    access_log.record(Event.DOWNLOADED, name, project=stored.project, documents=stored.options.get("documents", ()))
    headers = {"Content-Disposition": content_disposition_header(True, name), "Content-Length": stored.size}
    return StreamingHttpResponse(
        chunks(stored), mimetypes.guess_type(name)[0] or "application/octet-stream", headers=headers
    )


def empty(stored: StoredFiles, *, ending: str) -> None:
    """Drop the bytes. The row stays until it expires, so that a page can say what became of them."""
    StoredFiles.objects.filter(pk=stored.pk).exclude(files=[]).update(files=[], options={}, preview={"ending": ending})
    for pk in _chunk_ids(stored):
        Chunk.objects.filter(pk=pk).delete()


def discard(stored: StoredFiles) -> None:
    empty(stored, ending="")
    StoredFiles.objects.filter(pk=stored.pk).delete()


def _chunk_ids(stored: StoredFiles) -> list[int]:
    return list(Chunk.objects.filter(stored=stored.pk).order_by("pk").values_list("pk", flat=True))
