"""Storing and fetching the bytes of uploads and downloads."""

import mimetypes
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import IO

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.http import content_disposition_header

from annotator.models import Chunk, Parcel, Role
from annotator.services import access

LIFETIME = timedelta(days=1)
_CHUNK_BYTES = 2 * 1024**2


def store(parcel: Parcel, files: Iterable[tuple[str, IO[bytes]]]) -> None:
    """Each chunk is its own transaction. `files` is set last, and until then nobody can fetch the parcel."""
    for expired in Parcel.objects.filter(created__lt=timezone.now() - LIFETIME):
        discard(expired)
    parcel.save()
    pending, listed = bytearray(), []
    for name, stream in files:
        stream.seek(0)
        while data := stream.read(_CHUNK_BYTES):
            pending += data
            if len(pending) >= _CHUNK_BYTES:
                Chunk.objects.create(parcel=parcel, data=bytes(pending))
                pending.clear()
        listed.append({"name": name, "size": stream.tell()})
    Chunk.objects.create(parcel=parcel, data=bytes(pending))
    parcel.files = listed
    parcel.save(update_fields=["files"])


def get(user: access.Visitor, purpose: Parcel.Purpose, parcel_id: int) -> Parcel:
    whole = Parcel.objects.filter(purpose=purpose, created__gte=timezone.now() - LIFETIME).exclude(files=[])
    parcel = get_object_or_404(whole, pk=parcel_id)
    parcel.project = access.get_project(user, parcel.project_id, Role.MANAGER)
    return parcel


def chunks(parcel: Parcel) -> Iterator[bytes]:
    for pk in _chunk_ids(parcel):
        yield bytes(Chunk.objects.get(pk=pk).data)


def as_response(parcel: Parcel) -> StreamingHttpResponse:
    name = parcel.files[0]["name"]
    headers = {"Content-Disposition": content_disposition_header(True, name), "Content-Length": parcel.size}
    return StreamingHttpResponse(
        chunks(parcel), mimetypes.guess_type(name)[0] or "application/octet-stream", headers=headers
    )


def discard(parcel: Parcel) -> None:
    Parcel.objects.filter(pk=parcel.pk).update(files=[])
    for pk in _chunk_ids(parcel):
        Chunk.objects.filter(pk=pk).delete()
    Parcel.objects.filter(pk=parcel.pk).delete()


def _chunk_ids(parcel: Parcel) -> list[int]:
    return list(Chunk.objects.filter(parcel=parcel.pk).order_by("pk").values_list("pk", flat=True))
